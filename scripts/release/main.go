// Command release finishes what the Makefile has built into dist/. It runs at the top of the repository.
//
//	release notices              writes third-party notices into dist/site, dist/npm and dist/relay
//	release extension            writes them into dist/vscode, and packs that as dist/leadline.vsix
//	release pack OS/ARCH...      builds the binaries, packs everything, and writes dist/SHA256SUMS
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"leadline/core"
)

func main() {
	err := errors.New("usage: release notices | release extension | release pack OS/ARCH...")
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "notices":
		err = writeFolderNotices()
	case len(args) == 1 && args[0] == "extension":
		err = packExtension()
	case len(args) > 1 && args[0] == "pack":
		err = pack(args[1:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// program is a Go main package, for one platform.
type program struct{ path, platform string }

var (
	engine = program{"./wasm/engine", "js/wasm"}
	fetch  = program{"./wasm/fetch", "js/wasm"}
	relay  = program{"./wasm/relay", "js/wasm"}
)

func (p program) environment() []string {
	system, architecture, _ := strings.Cut(p.platform, "/")
	return []string{"GOOS=" + system, "GOARCH=" + architecture, "CGO_ENABLED=0"}
}

// output runs a command, and returns the lines that it prints.
func output(dir string, environment []string, name string, args ...string) ([]string, error) {
	command := exec.Command(name, args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), environment...), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", name, strings.Join(args, " "), err)
	}
	return strings.FieldsFunc(string(printed), func(char rune) bool { return char == '\n' }), nil
}

func writeFolderNotices() error {
	return errors.Join(
		writeNotices("dist/site", true, engine, fetch),
		writeNotices("dist/npm", false, engine),
		writeNotices("dist/relay", false, relay),
	)
}

func packExtension() error {
	if err := writeNotices("dist/vscode/extension", true, engine, fetch); err != nil {
		return err
	}
	return archive("dist/leadline.vsix", "dist/vscode")
}

func pack(platforms []string) error {
	if _, err := output("dist", nil, "npm", "pack", "--silent", "./npm"); err != nil {
		return err
	}
	// The name comes from package.json, so a version that differs there is noticed below.
	packages := []string{"leadline-" + core.Version + ".tgz"}
	for _, folder := range []string{"site", "relay"} {
		name := "leadline-" + core.Version + "-" + folder + ".tar.gz"
		if err := archive(filepath.Join("dist", name), filepath.Join("dist", folder)); err != nil {
			return err
		}
		packages = append(packages, name)
	}
	for _, platform := range platforms {
		name, err := packBinary(platform)
		if err != nil {
			return err
		}
		packages = append(packages, name)
	}
	return writeChecksums(append(packages, "leadline.vsix"))
}

// patchedModules is the Makefile's PATCHED_MODULES.
const patchedModules = ".cache/wasm/wasm.mod"

func packBinary(platform string) (string, error) {
	command := program{"./core/cmd/leadline", platform}
	label := strings.ReplaceAll(platform, "/", "-")
	folder, binary, extension := filepath.Join("dist", "bin", label), "leadline", ".tar.gz"
	if strings.HasPrefix(platform, "windows/") {
		binary, extension = "leadline.exe", ".zip"
	}
	fmt.Println("Building for", platform)
	build := []string{"build", "-trimpath", "-ldflags=-s -w", "-tags=page", "-modfile=" + patchedModules, "-o", filepath.Join(folder, binary), command.path}
	if _, err := output(".", command.environment(), "go", build...); err != nil {
		return "", err
	}
	if err := writeNotices(folder, true, command, engine); err != nil {
		return "", err
	}
	name := "leadline-" + core.Version + "-" + label + extension
	return name, archive(filepath.Join("dist", name), folder)
}

func writeChecksums(packages []string) error {
	var sums strings.Builder
	for _, name := range packages {
		data, err := os.ReadFile(filepath.Join("dist", name))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Printf("%6.1f MB  dist/%s\n", float64(len(data))/1e6, name)
	}
	return os.WriteFile("dist/SHA256SUMS", []byte(sums.String()), 0o644)
}
