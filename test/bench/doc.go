// Package bench measures the shipped agent beside the kubelet on a full node. "make bench" runs it.
package bench
