package main

import (
	"io/fs"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	repository := os.DirFS("../..")
	files, err := outdated(repository)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		got, _ := fs.ReadFile(repository, path)
		t.Errorf("%s is out of date; run make generate (-want +got):\n%s", path, cmp.Diff(string(want), string(got)))
	}
}

func TestRegion(t *testing.T) {
	const begin, end, other = "  # BEGIN GENERATED a: note\n", "  # END GENERATED\n", "# BEGIN GENERATED b:\nkept\n# END GENERATED\n"
	for name, test := range map[string]struct{ content, want string }{
		"outdated": {"top\n" + begin + "old\n" + end + other, "top\n" + begin + "  new\n" + end + other},
		"empty":    {begin + end, begin + "  new\n" + end},
		// The rest are errors.
		"no beginning":          {content: other},
		"no end":                {content: begin + "text\n"},
		"only another's ending": {content: begin + "text\n" + other},
	} {
		got, err := region("a", []string{"new"})([]byte(test.content))
		if string(got) != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %q and the error %v, want %q", name, got, err, test.want)
		}
	}
}
