package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// cluster is a kube-apiserver and its etcd, both on loopback.
type cluster struct {
	ctx                    context.Context
	folder, address, token string
	version                string
	processes              []*exec.Cmd
	client                 *http.Client
	resources              map[string]resource
}

type resource struct {
	Name, Kind string
	Namespaced bool
}

// These admission plugins refuse an object for what the cluster lacks, not for what the object says.
const statefulPlugins = "NamespaceLifecycle,ServiceAccount,Priority,RuntimeClass,PersistentVolumeClaimResize"

func start(ctx context.Context, programs string) (_ *cluster, err error) {
	c := &cluster{ctx: ctx, token: rand.Text(), resources: map[string]resource{}}
	if c.folder, err = os.MkdirTemp("", "apiserver"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.stop()
		}
	}()
	ports, err := freePorts(3)
	if err != nil {
		return nil, err
	}
	if err := c.writeKeys(); err != nil {
		return nil, err
	}
	store, peers := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	c.address = "https://127.0.0.1:" + ports[2]
	err = errors.Join(
		c.launch(programs, "etcd", "--data-dir=etcd", "--unsafe-no-fsync", "--listen-client-urls="+store, "--advertise-client-urls="+store,
			"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers),
		c.launch(programs, "kube-apiserver", "--etcd-servers="+store, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
			"--secure-port="+ports[2], "--endpoint-reconciler-type=none", "--cert-dir=certs", "--token-auth-file=tokens",
			"--service-account-key-file=key", "--service-account-signing-key-file=key", "--service-account-issuer="+c.address,
			"--service-cluster-ip-range=10.96.0.0/16,fd00::/112", "--allow-privileged", "--disable-admission-plugins="+statefulPlugins))
	if err != nil {
		return nil, err
	}
	if err := c.await("the server to start", c.connect); err != nil {
		printed, _ := os.ReadFile(filepath.Join(c.folder, "kube-apiserver.log"))
		return nil, fmt.Errorf("%w\n%s", err, printed[max(0, len(printed)-2000):])
	}
	return c, nil
}

func freePorts(count int) (ports []string, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

func (c *cluster) writeKeys() error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	return errors.Join(
		os.WriteFile(filepath.Join(c.folder, "key"), encoded, 0o600),
		os.WriteFile(filepath.Join(c.folder, "tokens"), []byte(c.token+",test,test,system:masters\n"), 0o600))
}

func (c *cluster) launch(programs, name string, args ...string) error {
	output, err := os.Create(filepath.Join(c.folder, name+".log"))
	if err != nil {
		return err
	}
	defer output.Close()
	if programs != "" {
		if name, err = filepath.Abs(filepath.Join(programs, name)); err != nil {
			return err
		}
	}
	process := exec.Command(name, args...)
	process.Dir, process.Stdout, process.Stderr = c.folder, output, output
	if err := process.Start(); err != nil {
		return err
	}
	c.processes = append(c.processes, process)
	return nil
}

func (c *cluster) stop() {
	for _, process := range c.processes {
		_ = process.Process.Kill() // it may have ended already
		_ = process.Wait()
	}
	_ = os.RemoveAll(c.folder)
}

func (c *cluster) await(what string, done func() bool) error {
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) || c.ctx.Err() != nil {
			return errors.New("gave up waiting for " + what)
		}
	}
	return nil
}

// connect trusts the certificate that the server made for itself, and reports whether the server is ready.
func (c *cluster) connect() bool {
	certificate, _ := os.ReadFile(filepath.Join(c.folder, "certs", "apiserver.crt"))
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)
	c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}, Timeout: time.Minute}
	if status, _, _ := c.call(http.MethodGet, "/readyz", nil); status != http.StatusOK {
		return false
	}
	var about struct{ Major, Minor string }
	_, body, _ := c.call(http.MethodGet, "/version", nil)
	err := json.Unmarshal(body, &about)
	c.version = about.Major + "." + about.Minor
	return err == nil && about.Minor != ""
}

func (c *cluster) call(method, path string, body []byte) (status int, answer []byte, err error) {
	return c.send(method, path, "application/yaml", body)
}

func (c *cluster) send(method, path, contentType string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(c.ctx, method, c.address+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	if body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := c.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

// collection returns the path to which an object is posted, or "" if the server does not have its kind.
func (c *cluster) collection(of object) string {
	path := "/apis/" + of.text("apiVersion")
	if of.text("apiVersion") == "v1" {
		path = "/api/v1"
	}
	key := path + " " + of.text("kind")
	if _, known := c.resources[key]; !known {
		var listed struct{ Resources []resource }
		_, body, _ := c.call(http.MethodGet, path, nil)
		_ = json.Unmarshal(body, &listed) // any other answer lists nothing
		for _, found := range listed.Resources {
			if !strings.Contains(found.Name, "/") {
				c.resources[path+" "+found.Kind] = found
			}
		}
	}
	found, known := c.resources[key]
	switch namespace := of.text("metadata", "namespace"); {
	case !known:
		return ""
	case found.Namespaced && namespace == "":
		path += "/namespaces/default"
	case found.Namespaced:
		path += "/namespaces/" + url.PathEscape(namespace)
	}
	return path + "/" + found.Name
}

// dryRun returns why the server refuses to create an object, or "".
func (c *cluster) dryRun(of object, text []byte) (refusal string, err error) {
	path := c.collection(of)
	if path == "" {
		return "the server does not have the kind", c.ctx.Err()
	}
	status, body, err := c.call(http.MethodPost, path+"?dryRun=All&fieldValidation=Strict", text)
	// Some invalid objects make the server's handler panic, which cuts the connection.
	if errors.Is(err, io.EOF) && c.connect() {
		return "the server dropped the request", nil
	}
	var failure struct{ Message, Reason string }
	_ = json.Unmarshal(body, &failure) // the status alone is the verdict
	// A name is found to be taken only once the object has passed every check.
	if status == http.StatusCreated || failure.Reason == "AlreadyExists" {
		return "", err
	}
	return fmt.Sprint(status, " ", failure.Message), err
}

// addNamespace makes sure of a namespace, which the server looks up for each Pod.
func (c *cluster) addNamespace(name string) error {
	_, _, err := c.call(http.MethodPost, "/api/v1/namespaces", fmt.Appendf(nil, "metadata: {name: %q}", name))
	return err
}

// install creates a definition, unless the server has it already or refuses it, and waits until its kind is served.
func (c *cluster) install(definition object) (installed bool, err error) {
	spec := definition["spec"].(map[string]any)
	// The server would call a conversion webhook, and must reach nothing outside this test.
	delete(spec, "conversion")
	text, err := json.Marshal(definition)
	if err != nil {
		return false, err
	}
	if status, _, err := c.call(http.MethodPost, c.collection(definition), text); status != http.StatusCreated {
		return false, err
	}
	return true, c.await(definition.text("metadata", "name"), func() bool {
		for _, version := range spec["versions"].([]any) {
			apiVersion := definition.text("spec", "group") + "/" + object(version.(map[string]any)).text("name")
			if c.collection(object{"apiVersion": apiVersion, "kind": definition.text("spec", "names", "kind")}) != "" {
				return true
			}
		}
		return false
	})
}
