// Package install tests what a platform team installs: the manifests, the chart, the admission
// policy, the release archives, the alerts and the dashboard.
package install
