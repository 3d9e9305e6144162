package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const meydan = "../../target/debug/meydan"

// serve starts a server with a key, and gives its address and a backend's token.
func serve(t *testing.T) (string, string) {
	secret := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(secret, []byte(strings.Repeat("s", 32)), 0o600); err != nil {
		t.Fatal(err)
	}
	token, err := exec.Command(meydan, "token", "--jwt-secret-file", secret, "--backend").Output()
	if err != nil {
		t.Fatal("run `cargo build` first: ", err)
	}

	ctx, stop := context.WithTimeout(context.Background(), 2*time.Minute)
	server := exec.CommandContext(ctx, meydan, "serve", "--in-memory", "--listen", "127.0.0.1:0", "--jwt-secret-file", secret)
	log, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	t.Cleanup(func() { stop(); server.Wait() })
	if err != nil {
		t.Fatal(err)
	}
	listening := regexp.MustCompile(`listening address=(\S+)`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			go io.Copy(io.Discard, log)
			return found[1], strings.TrimSpace(string(token))
		}
	}
	t.Fatal("the server did not start")
	return "", ""
}

func TestItPlaysAGameToItsEndAndReadsAnErrorsReason(t *testing.T) {
	address, token := serve(t)
	var out strings.Builder
	if err := run(address, token, &out); err != nil {
		t.Fatal(err)
	}
	expected := regexp.MustCompile(`^verdict: VERDICT_(FIRST_WON|SECOND_WON|DRAW)\nresigning now: GAME_OVER\n$`)
	if !expected.MatchString(out.String()) {
		t.Fatal(out.String())
	}
}

func TestItIsRefusedWithoutAToken(t *testing.T) {
	address, _ := serve(t)
	if err := run(address, "", io.Discard); reasonOf(err) != "BAD_TOKEN" {
		t.Fatal(err)
	}
}
