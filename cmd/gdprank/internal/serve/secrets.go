package serve

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gdprank/node/api"
	"gdprank/node/api/access"
)

// minSecretLength keeps out secrets that can be guessed.
const minSecretLength = 16

// readSecret returns the text of a file, or else of the variable for its kind: key, token, read-token or mirror-token. It also
// names where that came from. No error quotes a secret, nor the file's name, since a secret may have been passed as the name.
func readSecret(kind, file string) (text, origin string, err error) {
	if file == "" {
		origin = "GDPRANK_" + strings.ToUpper(strings.ReplaceAll(kind, "-", "_"))
		return os.Getenv(origin), origin, nil
	}
	origin = "--" + kind + "-file"
	content, err := os.ReadFile(file)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", origin, fmt.Errorf("cannot read the file that %s names: %w", origin, failed.Err)
	}
	text, _, _ = transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(content))
	if strings.TrimSpace(text) == "" {
		return "", origin, fmt.Errorf("%s names an empty file: %s", origin, howToMake(kind))
	}
	return text, origin, nil
}

func checkLengths(kind, origin string, secrets []string) error {
	for _, secret := range secrets {
		if len(secret) < minSecretLength {
			return fmt.Errorf("the %s in %s has under %d characters: %s", kind, origin, minSecretLength, howToMake(kind))
		}
	}
	return nil
}

// clusterKeys returns the keys in a file, or else in GDPRANK_KEY.
func clusterKeys(file string) ([]string, error) {
	text, origin, err := readSecret("key", file)
	if err != nil {
		return nil, err
	}
	keys := strings.Fields(text)
	return keys, checkLengths("key", origin, keys)
}

// Tokens returns a token for each line. Among several lines, one that starts with # is a comment.
func Tokens(kind, file string) (tokens []string, err error) {
	text, origin, err := readSecret(kind, file)
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(strings.Lines(strings.TrimSpace(text)))
	for _, line := range lines {
		words := strings.Fields(line)
		switch {
		case len(words) == 0:
		case len(lines) > 1 && strings.HasPrefix(words[0], "#"):
		case len(words) > 1:
			return nil, fmt.Errorf("a token must be one word, on a line of its own, and %s has a line of several", origin)
		default:
			tokens = append(tokens, words[0])
		}
	}
	if len(tokens) == 0 && len(lines) > 0 {
		return nil, fmt.Errorf("%s has only comments: %s", origin, howToMake(kind))
	}
	return tokens, checkLengths(kind, origin, tokens)
}

// FirstToken returns the token that a client or a mirror sends, which is the first, or "" if there is none.
func FirstToken(kind, file string) (string, error) {
	tokens, err := Tokens(kind, file)
	return append(tokens, "")[0], err
}

func howToMake(kind string) string {
	if kind == "mirror-token" {
		return "copy a read token of the upstream"
	}
	return fmt.Sprintf("make one with `gdprank keygen --out %s` and pass --%[1]s-file %[1]s", kind)
}

// reload reads the tokens and the certificate anew. Whichever of the two cannot be read stays as it was.
func (f *Flags) reload(server *api.Server, logger *slog.Logger) {
	hasTokenFile := f.TokenFile != "" || f.ReadTokenFile != ""
	if !hasTokenFile && f.TLSCert == "" && f.MirrorTokenFile == "" {
		logger.Info("nothing to reload: the node has no token file and no certificate")
	}
	if hasTokenFile {
		tokens, err := f.tokens()
		if err == nil {
			err = server.SetTokens(tokens)
		}
		if err != nil {
			logger.Error("cannot reload the tokens, so the old ones stay", "error", err)
		} else {
			logger.Info("reloaded the tokens", "write", len(tokens.Write), "read", len(tokens.Read))
		}
	}
	if f.MirrorTokenFile != "" {
		if err := f.loadMirrorToken(); err != nil {
			logger.Error("cannot reload the mirror's token, so the old one stays", "error", err)
		} else {
			logger.Info("reloaded the mirror's token")
		}
	}
	if f.TLSCert != "" {
		if err := f.loadCertificate(); err != nil {
			logger.Error("cannot reload the certificate, so the old one stays", "error", err)
		} else {
			logger.Info("reloaded the certificate")
		}
	}
}

func (f *Flags) tokens() (tokens access.Tokens, err error) {
	if tokens.Write, err = Tokens("token", f.TokenFile); err != nil {
		return tokens, err
	}
	if tokens.Read, err = Tokens("read-token", f.ReadTokenFile); err != nil {
		return tokens, err
	}
	for _, token := range tokens.Read {
		if slices.Contains(tokens.Write, token) {
			return tokens, errors.New("a read token is a write token too, so its holders could write: take it out of one of the two")
		}
	}
	return tokens, nil
}

func (f *Flags) loadCertificate() error {
	pair, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
	if err != nil {
		return fmt.Errorf("read --tls-cert and --tls-key: %w", err)
	}
	f.certificate.Store(&pair)
	return nil
}
