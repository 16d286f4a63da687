package tmpl

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"slices"
	"time"
)

// Host is what volatile functions draw on. Either field may be nil; core.Options describes them.
type Host struct {
	Now       func() time.Time
	NewRSAKey func(bits int) ([]byte, error)
}

// The sizes of sprig's keys.
const (
	privateKeyBits     = 4096
	certificateKeyBits = 2048
)

// call gives what the function would, with the host's time and keys.
func (h Host) call(library *Library, fn *function, args []any) (any, error) {
	switch fn.name {
	case "now":
		if h.Now != nil {
			return h.Now(), nil
		}
	case "genPrivateKey":
		if algorithm := as[string](args[0]); algorithm != "" && algorithm != "rsa" {
			break
		}
		if key, made := h.rsaKey(privateKeyBits); made {
			return key, nil
		}
	case "genCA", "genSelfSignedCert", "genSignedCert":
		if key, made := h.rsaKey(certificateKeyBits); made {
			return library.function(fn.name + "WithKey").call(append(slices.Clip(args), key))
		}
	}
	return fn.call(args)
}

// rsaKey gives a new key as sprig prints one.
func (h Host) rsaKey(bits int) (text string, made bool) {
	if h.NewRSAKey == nil {
		return "", false
	}
	encoded, err := h.NewRSAKey(bits)
	if err != nil {
		return "", false
	}
	parsed, _ := x509.ParsePKCS8PrivateKey(encoded)
	key, isRSA := parsed.(*rsa.PrivateKey)
	if !isRSA {
		return "", false
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})), true
}
