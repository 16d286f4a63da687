// Package gitbase shows a checkout as it was at an earlier commit. It asks the person's own git, and writes nothing.
package gitbase

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// checkout is the folder at the top of one.
type checkout string

func (c checkout) run(args ...string) (string, error) {
	git := exec.Command("git", args...)
	git.Dir, git.Env = string(c), append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1")
	said, err := git.Output()
	if failure, failed := errors.AsType[*exec.ExitError](err); failed {
		why, _, _ := strings.Cut(string(failure.Stderr), "\n")
		err = fmt.Errorf("`git %s` failed: %s", args[0], why)
	}
	return string(said), err
}

// line gives the answer of a command that may fail, or "".
func (c checkout) line(args ...string) string {
	said, _ := c.run(args...)
	return strings.TrimSpace(said)
}

// list runs a command that has -z.
func (c checkout) list(args ...string) ([]string, error) {
	said, err := c.run(args...)
	return strings.FieldsFunc(said, func(char rune) bool { return char == 0 }), err
}

// forkPoint gives the last commit that HEAD shares with a revision, so that what others have added since is no change.
func (c checkout) forkPoint(revision string) (string, error) {
	if _, err := c.run("rev-parse", "--git-dir"); errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("`--base` needs git, which is not installed")
	} else if err != nil {
		return "", fmt.Errorf("`--base` needs a git checkout, and %w", err)
	}
	isShallow := c.line("rev-parse", "--is-shallow-repository") == "true"
	commit := c.line("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if commit == "" {
		return "", c.missing(revision, isShallow)
	}
	if shared := c.line("merge-base", commit, "HEAD"); shared != "" {
		return shared, nil
	}
	// A shallow clone hides the parents of the merge that CI checks out, but the commit still names them.
	header, _, _ := strings.Cut(c.line("cat-file", "commit", "HEAD"), "\n\n")
	if !isShallow || slices.Contains(strings.Split(header, "\n"), "parent "+commit) {
		return commit, nil
	}
	return "", fmt.Errorf("this clone is shallow, and lacks the commit at which HEAD left `%s`. Run `git fetch --unshallow`%s", revision, inCI)
}

const inCI = ". In CI, set `fetch-depth: 0` for GitHub's checkout, or `GIT_DEPTH: 0` for GitLab."

var (
	branchName = regexp.MustCompile(`^\w[\w./-]*$`)
	commitID   = regexp.MustCompile(`^[0-9a-f]{40,64}$`)
)

// missing says what to fetch.
func (c checkout) missing(revision string, isShallow bool) error {
	remotes := strings.Fields(c.line("remote"))
	remote, branch, _ := strings.Cut(revision, "/")
	if !slices.Contains(remotes, remote) {
		remote, branch = "origin", revision
	}
	fetch, end := "git fetch", "."
	if isShallow {
		fetch, end = "git fetch --unshallow", inCI
	}
	switch tracking := remote + "/" + branch; {
	case !branchName.MatchString(revision):
		return fmt.Errorf("this clone has no revision `%s`. If it is spelt right, run `%s`%s", revision, fetch, end)
	case commitID.MatchString(revision):
		return fmt.Errorf("this clone lacks the commit `%s`. Run `%s %s %[1]s`%[4]s", revision, fetch, remote, end)
	case c.line("rev-parse", "--verify", "--quiet", "refs/remotes/"+tracking) != "":
		return fmt.Errorf("this clone has no branch `%s` of its own. Give `--base %s`.", revision, tracking)
	case tracking == revision:
		return fmt.Errorf("this clone has no `%s`. Run `%s %s %s:refs/remotes/%[1]s`%[5]s", revision, fetch, remote, branch, end)
	default:
		return fmt.Errorf("this clone has no `%s`. Run `%s %s %[1]s:%[1]s`%[4]s", revision, fetch, remote, end)
	}
}
