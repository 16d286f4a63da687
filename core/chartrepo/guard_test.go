package chartrepo_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"leadline/core/chartrepo"
)

// fakeNetwork resolves every name to the same addresses, and opens no connection: it only notes what was dialled.
type fakeNetwork struct {
	answers []string
	lookups int
	dialled []string
}

func (n *fakeNetwork) ask(repository string, allowHosts ...string) int {
	relay := chartrepo.NewRelay(chartrepo.RelayOptions{Guard: chartrepo.Guard{
		AllowHosts: allowHosts,
		Resolve: func(context.Context, string) (addresses []netip.Addr, _ error) {
			n.lookups++
			for _, answer := range n.answers {
				addresses = append(addresses, netip.MustParseAddr(answer))
			}
			return addresses, nil
		},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			n.dialled = append(n.dialled, address)
			return nil, errors.New("this network is a fake")
		},
	}})
	recorder := httptest.NewRecorder()
	relay.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, chartRoute(repository, "shop", "1.0.0"), nil))
	return recorder.Code
}

// publicAddress is reserved for documentation.
const publicAddress = "203.0.113.7"

func TestGuardRefusesAddressesThatAreNotPublic(t *testing.T) {
	for _, address := range []string{
		"127.0.0.1", "127.8.9.10", "0.0.0.0", "0.1.2.3", "10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.1.1", "169.254.1.1",
		"100.64.0.1", "198.18.0.1", "224.0.0.1", "255.255.255.255",
		"::", "::1", "fe80::1", "fd00::1", "ff02::1", "::ffff:10.1.2.3", "::10.1.2.3", "64:ff9b::10.1.2.3", "2002:a01:203::",
	} {
		t.Run(address, func(t *testing.T) {
			network := &fakeNetwork{answers: []string{publicAddress, address}}
			assert.Equal(t, http.StatusForbidden, network.ask("https://"+net.JoinHostPort(address, "443")), "as a literal")
			assert.Equal(t, http.StatusForbidden, network.ask("https://charts.example"), "behind a name")
			assert.Equal(t, http.StatusForbidden, network.ask("oci://charts.example"), "behind a registry's name")
			assert.Empty(t, network.dialled)
		})
	}
}

func TestGuardRefusesByTheURLAlone(t *testing.T) {
	for _, repository := range []string{
		"http://charts.example", "https://localhost", "https://LOCALHOST.", "https://a.localhost", "https://intranet", "https://a.internal",
		"https://2130706433", "https://0x7f.1", "https://127.1", "https://0177.0.0.01", "https://[fe80::1%25eth0]",
	} {
		network := &fakeNetwork{answers: []string{publicAddress}}
		assert.Equal(t, http.StatusForbidden, network.ask(repository), repository)
		assert.Zero(t, network.lookups, repository)
		assert.Empty(t, network.dialled, repository)
	}
}

func TestGuardDialsTheAddressThatItChecked(t *testing.T) {
	network := &fakeNetwork{answers: []string{publicAddress, "64:ff9b::" + publicAddress}}
	assert.Equal(t, http.StatusBadGateway, network.ask("https://charts.example"))
	assert.Equal(t, 1, network.lookups)
	assert.Equal(t, []string{publicAddress + ":443", "[64:ff9b::cb00:7107]:443"}, network.dialled)
}

func TestGuardExemptsOnlyTheAllowedHost(t *testing.T) {
	network := &fakeNetwork{answers: []string{"10.1.2.3"}}
	network.ask("http://charts.internal", "Charts.Internal")
	network.ask("https://charts.internal:8443", "charts.internal:8443")
	assert.Equal(t, http.StatusForbidden, network.ask("https://charts.internal:22", "charts.internal:8443"))
	assert.Equal(t, http.StatusForbidden, network.ask("https://more.charts.internal", "charts.internal"))
	assert.Equal(t, []string{"10.1.2.3:80", "10.1.2.3:8443"}, network.dialled)
}
