// Package twin lets the kubelet judge podmedic. From a seed it makes a Job in two forms, with
// declared sidecars and with native ones, runs both on a real node, and compares how they ended.
// docs/testing.md is its manual.
package twin
