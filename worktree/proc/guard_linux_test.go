package proc

import (
	"net/netip"
	"testing"
)

func TestOnlyThisMachinesAddressesAreHere(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.9": true, "0.0.0.0": true, "::1": true, "::": true, "::ffff:127.0.0.1": true,
		"192.0.2.1": false, "0.0.0.1": false, "::ffff:192.0.2.1": false, "2001:db8::1": false, "7f00::1": false,
	} {
		if got := isHere(netip.MustParseAddr(address).AsSlice()); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}
