// Package scripts holds the tools around the product: starting N nodes, testing across hosts, the benchmark and the
// release. Its one test keeps the layout of the packages.
package scripts
