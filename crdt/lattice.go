// Package crdt holds the generic parts of replicated state: lattices, the record and the version vector.
//
// A lattice's zero value is its least element, and its Join is commutative, associative and idempotent,
// so states that took the same updates are equal, in whatever order and however often they took them.
// Nothing here is safe for concurrent writes.
package crdt

import (
	"errors"
	"reflect"
)

// Lattice is a pointer to a T that can take in another T. Join never changes other, nor keeps a part of it that
// a later Join could change.
type Lattice[T any] interface {
	*T
	Join(other T)
}

// JoinFields joins two structs field by field: a product of lattices is a lattice.
// It panics unless every field is exported and is a [Lattice], so a field cannot be forgotten in silence.
func JoinFields[T any](into *T, other T) {
	to, from := reflect.ValueOf(into).Elem(), reflect.ValueOf(other)
	for i := range to.NumField() {
		join := to.Field(i).Addr().MethodByName("Join")
		if !join.IsValid() {
			panic("crdt: field " + to.Type().Field(i).Name + " is not a lattice")
		}
		join.Call([]reflect.Value{from.Field(i)})
	}
}

// CheckLaws reports the first of the three laws that the three values break. It changes none of them.
func CheckLaws[T any, L Lattice[T]](a, b, c T) error {
	join := func(values ...T) (sum T) {
		for _, value := range values {
			L(&sum).Join(value)
		}
		return sum
	}
	switch {
	case !reflect.DeepEqual(join(a, b), join(b, a)):
		return errors.New("join is not commutative")
	case !reflect.DeepEqual(join(join(a, b), c), join(a, join(b, c))):
		return errors.New("join is not associative")
	case !reflect.DeepEqual(join(a, a), join(a)):
		return errors.New("join is not idempotent")
	}
	return nil
}
