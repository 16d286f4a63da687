package core_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

func keyOfCA(t *testing.T, newRSAKey func(int) ([]byte, error)) *rsa.PrivateKey {
	engine := core.New(core.Options{NewRSAKey: newRSAKey})
	engine.Write("c/Chart.yaml", []byte("apiVersion: v2\nname: c\nversion: 1.0.0\n"))
	engine.Write("c/templates/a.yaml", []byte(`key: "{{ "\n" }}{{ (genCA "root" 1).Key }}"`))
	rendering, err := engine.Render(core.Request{Targets: []string{"c"}})
	require.NoError(t, err)
	block, _ := pem.Decode([]byte(rendering.Outputs[0].Text))
	require.NotNil(t, block)
	key, err := x509.ParsePKCS1PrivateKey(block.Bytes)
	require.NoError(t, err)
	return key
}

func TestKeysComeFromTheHostOrElseFromGo(t *testing.T) {
	var made *rsa.PrivateKey
	used := keyOfCA(t, func(bits int) (_ []byte, err error) {
		made, err = rsa.GenerateKey(rand.Reader, bits)
		require.NoError(t, err)
		return x509.MarshalPKCS8PrivateKey(made)
	})
	assert.True(t, used.Equal(made))
	assert.Equal(t, 2048, used.N.BitLen())

	assert.Equal(t, 2048, keyOfCA(t, func(int) ([]byte, error) { return nil, errors.New("no Web Crypto") }).N.BitLen())
}
