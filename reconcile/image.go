package reconcile

import (
	// The parser of image names accepts only digests whose algorithm is linked in.
	_ "crypto/sha256"
	_ "crypto/sha512"

	"github.com/distribution/reference"
)

// sameImage compares an image as a spec gives it with the name that a runtime reports.
func sameImage(spec, reported string) bool {
	wanted, wantedErr := reference.ParseDockerRef(spec)
	got, gotErr := reference.ParseDockerRef(reported)
	if wantedErr != nil || gotErr != nil {
		return spec == reported
	}
	// The runtime may know a digest under another repository's name.
	wantedDigest, pinned := wanted.(reference.Digested)
	if gotDigest, has := got.(reference.Digested); pinned && has {
		return wantedDigest.Digest() == gotDigest.Digest()
	}
	return wanted.String() == got.String()
}
