"""--from names a cause where two parts of a post prove it together, and not where one of them is lacking."""

from support import Case
from test_paste import NO_PLATFORM
from test_paste_forms import LOADER

LISTING = "Number of platforms 1\nPlatform Name rusticl\nNumber of devices 1\nDevice Name AMD Radeon RX 6800\n"
CLOVER = "Platform #0: Clover\n `-- Device #0: AMD Radeon RX 6800\n"
FIRMWARE = "[ 3.100000] amdgpu 0000:03:00.0: Direct firmware load for amdgpu/psp_13_0_10_sos.bin failed with error -2\n"


class Causes(Case):
    def diagnosis(self, text):
        return self.report("--from", "-", stdin=text)

    def test_a_cause_needs_both_of_its_parts(self):
        for finding, proven, unproven in (
            ("app-call-failed", *(LISTING + "Max memory allocation 2147483648\nclCreateBuffer: CL_INVALID_BUFFER_SIZE with size " + size
                                  for size in ("2181038080", "1024"))),
            ("app-hurdle", "OpenCL crashes\nOut of memory: Kill process 19 (miner)", "OpenCL is slow\nOut of memory: Kill process 19 (cc)"),
            ("kernel-exceeds-device", "1:2:28: error: use of type 'double' requires cl_khr_fp64 support", "a.cl:2:28: error: expected ';'"),
            ("firmware-missing", *("My RX 7800 XT\n" + NO_PLATFORM + FIRMWARE + more
                                   for more in ("[ 3.200000] amdgpu 0000:03:00.0: amdgpu: Fatal error during GPU init", ""))),
            ("runtime-wrong-generation", *("My i5-8500T\nii intel-opencl-icd %s amd64\n" % version + NO_PLATFORM
                                           for version in ("24.52.32224.5", "22.14.22890-1"))),
            ("gpu-unsupported", "My Jetson Nano\n" + NO_PLATFORM, "My Jetson Nano has no OpenCL"),
            ("icd-duplicate", CLOVER + CLOVER.replace("#0: C", "#1: C"), CLOVER + CLOVER.replace("#0: Clover", "#1: rusticl")),
            ("loader-missing", LOADER, LOADER + "\nii ocl-icd-libopencl1:amd64 2.3.1-1 amd64"),
            ("dev-link-missing", "failed to load OpenCL runtime", "failed to load OpenCL runtime\nKilled"),
            ("kernel-build-failed", "fatal error: 'clc/clc.h' file not found", "OpenCL: libclc was installed to fix 'clc/clc.h' file not found"),
            ("device-permission", *("No usable GPUs found\nboinc : boinc %s\ncrw-rw---- 1 root render 235, 0 Mar 5 07:59 /dev/kfd" % group
                                    for group in ("video", "render"))),
        ):
            self.assertIn(finding, [one["id"] for one in self.diagnosis(proven)["findings"]], proven)
            self.assertNotIn(finding, [one["id"] for one in self.diagnosis(unproven)["findings"]], unproven)

    def test_a_known_problem_of_these_versions_is_named(self):
        for kernel, is_named in (("6.8.4-2-pve", True), ("6.5.13-5-pve", False)):
            report = self.diagnosis("My i5-8500T\nLinux " + kernel + "\nii intel-opencl-icd 22.14.22890-1 amd64\n" + NO_PLATFORM)
            self.assertEqual("Linux 6.8 and later" in str(report["findings"]), is_named, kernel)

    def test_an_idle_rusticl_is_enabled_before_another_runtime_is_installed(self):
        self.assertIn("export RUSTICL_ENABLE=radeonsi", self.diagnosis(CLOVER + "Platform #1: rusticl\n")["findings"][0]["fix"]["commands"])
