package core_test

import (
	"flag"
	"io"
	"log"
	"os"
	"testing"
)

// TestMain hides Kustomize's notes on deprecated fields, as the command does. The fuzzer prints its progress there too.
func TestMain(m *testing.M) {
	stderr := os.Stderr
	if flag.Parse(); flag.Lookup("test.fuzz").Value.String() == "" {
		os.Stderr = nil
	}
	log.SetOutput(io.Discard)
	m.Run()
	os.Stderr = stderr
}
