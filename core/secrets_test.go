package core_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

func TestSecretsAreFoundAndBlanked(t *testing.T) {
	engine := core.New(core.Options{})
	engine.Write("plain.yaml", []byte("replicas: 2\nexistingSecret: db-login\nhosts: ['*']\n"))
	engine.Write("prod.yaml", []byte("\ufeffdb:\r\n  password: h*nt€r2-Xy9 # ours\r\n  url: \"postgres://app:tr0ub4dor@db/shop\"\r\n"))
	engine.Write("secret.yaml", []byte("apiVersion: v1\nkind: Secret\nstringData:\n  key: |\n    Zm9vYmFyMTIz\n    YmF6cXV4NDU2\ntype: Opaque\n"))

	secrets, err := engine.Secrets(core.Request{Set: []string{"replicas=3,auth.token=s3cr3t-t0ken"}})
	require.NoError(t, err)
	var places []string
	for _, at := range secrets.Places {
		places = append(places, fmt.Sprintf("%s:%d", at.File, at.Line))
		assert.NotRegexp(t, "Xy9|tr0ub4dor|Zm9v|s3cr3t", at.Excerpt)
	}
	assert.Subset(t, places, []string{"prod.yaml:2", "prod.yaml:3", "secret.yaml:5", "--set:1"})
	require.Len(t, secrets.Changes, 2)
	assert.Equal(t, "\ufeffdb:\r\n  password: \"\" # ours\r\n  url: \"postgres://app:@db/shop\"\r\n", string(secrets.Changes[0].After))
	assert.Regexp(t, `key: \|\n *\n *\ntype: Opaque\n$`, string(secrets.Changes[1].After))
	assert.Equal(t, []string{"replicas=3,auth.token="}, secrets.Request.Set)
}
