package cri

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMountProgram(t *testing.T) {
	const static = `00400000-01a00000 r-xp 00000000 fe:01 11 /opt/my.software/podmedic.so1
01a00000-02c00000 r--p 01600000 fe:01 11 /opt/my.software/podmedic.so1
c000000000-c000400000 rw-p 00000000 00:00 0
7ffd4c1f0000-7ffd4c1f2000 r-xp 00000000 00:00 0 [vdso]
`
	const dynamic = static + `7f10a0000000-7f10a0026000 r--p 00000000 fe:01 12 /usr/lib/libc.so.6
7f10a0026000-7f10a017b000 r-xp 00026000 fe:01 12 /usr/lib/libc.so.6
7f10a0200000-7f10a0210000 r-xp 00000000 fe:01 13 /usr/lib/libresolv.so.2
7f10a0300000-7f10a0326000 r-xp 00000000 fe:01 14 /usr/lib/ld-linux-x86-64.so.2
`
	const executable = "/opt/my.software/podmedic.so1"
	for name, tc := range map[string]struct {
		mappings        string
		command, mounts []string
	}{
		"static": {static, []string{"/podmedic/podmedic"}, []string{executable + " /podmedic/podmedic"}},
		"dynamic": {
			dynamic,
			[]string{"/podmedic/ld-linux-x86-64.so.2", "--preload", "/podmedic/libc.so.6:/podmedic/libresolv.so.2", "/podmedic/podmedic"},
			[]string{
				executable + " /podmedic/podmedic",
				"/usr/lib/ld-linux-x86-64.so.2 /podmedic/ld-linux-x86-64.so.2",
				"/usr/lib/libc.so.6 /podmedic/libc.so.6",
				"/usr/lib/libresolv.so.2 /podmedic/libresolv.so.2",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			command, mounts := mountProgram(executable, tc.mappings)
			var mounted []string
			for _, mount := range mounts {
				mounted = append(mounted, mount.GetHostPath()+" "+mount.GetContainerPath())
				if !mount.GetReadonly() {
					t.Errorf("%s is writable", mount.GetHostPath())
				}
			}
			if diff := cmp.Diff(tc.command, command) + cmp.Diff(tc.mounts, mounted); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
