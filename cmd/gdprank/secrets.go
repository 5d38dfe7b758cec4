package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// leastSecret keeps out secrets that can be guessed.
const leastSecret = 16

// readSecrets returns the words of a file, or else of GDPRANK_KEY or GDPRANK_TOKEN. No error quotes a secret,
// nor the file's name, which may be one that was put in the wrong place.
func readSecrets(kind, file string) ([]string, error) {
	origin := "GDPRANK_" + strings.ToUpper(kind)
	text := os.Getenv(origin)
	if file != "" {
		origin = "--" + kind + "-file"
		content, err := os.ReadFile(file)
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("cannot read the file that %s names: %w", origin, failed.Err)
		}
		text, _, _ = transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(content))
		if strings.TrimSpace(text) == "" {
			return nil, fmt.Errorf("%s names an empty file: %s", origin, howToMake(kind))
		}
	}
	secrets := strings.Fields(text)
	for _, secret := range secrets {
		if len(secret) < leastSecret {
			return nil, fmt.Errorf("the %s in %s has under %d characters: %s", kind, origin, leastSecret, howToMake(kind))
		}
	}
	return secrets, nil
}

// readToken returns the token, or "" if there is none.
func readToken(file string) (string, error) {
	tokens, err := readSecrets("token", file)
	if len(tokens) > 1 {
		return "", errors.New("the token must be one word")
	}
	return strings.Join(tokens, ""), err
}

func howToMake(kind string) string {
	return fmt.Sprintf("make one with `gdprank keygen --out %s` and pass --%[1]s-file %[1]s", kind)
}
