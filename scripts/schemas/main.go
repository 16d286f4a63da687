// Command schemas writes the files in schemas/ that describe Kubernetes' built-in kinds. It reads the source of
// k8s.io/api at each minor version, so that no version has to compile.
package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const oldest = 25

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: schemas FOLDER")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(folder string) error {
	newest, err := newestMinor()
	if err != nil {
		return err
	}
	merged := newHistory(newest)
	for minor := oldest; minor <= newest; minor++ {
		api, err := readRelease(minor)
		if err != nil {
			return fmt.Errorf("reading Kubernetes 1.%d: %w", minor, err)
		}
		merged.add(api)
	}
	descriptions, err := json.MarshalIndent(merged.descriptions, "", "")
	if err != nil {
		return err
	}
	zones, err := timeZones()
	if err != nil {
		return err
	}
	for name, text := range map[string]string{
		"kubernetes.txt":               merged.String(),
		"kubernetes-descriptions.json": string(descriptions) + "\n",
		"time-zones.txt":               zones,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// goTool runs outside any module, so that it leaves go.sum alone.
func goTool(args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Dir = os.TempDir()
	return command.Output()
}

func newestMinor() (int, error) {
	listed, err := goTool("list", "-m", "-versions", "k8s.io/api")
	if err != nil {
		return 0, fmt.Errorf("listing the versions of k8s.io/api: %w", err)
	}
	newest := oldest
	for version := range strings.FieldsSeq(string(listed)) {
		var minor int
		if _, err := fmt.Sscanf(version, "v0.%d.", &minor); err == nil && !strings.Contains(version, "-") {
			newest = max(newest, minor)
		}
	}
	return newest, nil
}

// download opens a module's archive. The go command fails on a module that needs a newer Go, but still fetches it.
func download(module string, minor int) (*zip.ReadCloser, error) {
	printed, err := goTool("mod", "download", "-json", fmt.Sprintf("%s@v0.%d.0", module, minor))
	var answer struct{ Zip, Error string }
	if json.Unmarshal(printed, &answer) != nil || answer.Zip == "" {
		return nil, fmt.Errorf("downloading %s: %s (%w)", module, answer.Error, err)
	}
	return zip.OpenReader(answer.Zip)
}

// timeZones lists the zones that Go knows, which are those that an API server takes in a CronJob.
func timeZones() (string, error) {
	root, err := goTool("env", "GOROOT")
	if err != nil {
		return "", err
	}
	archive, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		return "", err
	}
	defer archive.Close()
	var names []string
	for _, member := range archive.File {
		names = append(names, member.Name)
	}
	slices.Sort(names)
	return strings.Join(names, "\n") + "\n", nil
}
