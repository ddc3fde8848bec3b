// Whatever cldoctor asks a poster for, it can read: each question is run on a broken machine, and answered.
#include "fixture/asking.hpp"

namespace e2e {
namespace {

TEST_F(Asking, ForDevicesGpusAndNodesFindsAMissingGroup) {
    add_amd(*this);
    shell("usermod -G '' " + user_name);
    EXPECT_TRUE(leads_to("device-permission"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
    EXPECT_TRUE(finds_and_cures("device-permission", {"render"}));
}

TEST_F(Asking, ForTheSystemAndItsDriversNamesThePackage) {
    add_gpu(*this, {"00:02.0", "8086:9a49", "i915"});
    EXPECT_TRUE(leads_to("runtime-missing", "$ clinfo\nNumber of platforms 0"));
    EXPECT_TRUE(lacks(asked, "clinfo ||") && lacks(asked, "cldoctor"));
    EXPECT_TRUE(holds(read_post().advice(), "install intel-opencl-icd"));
}

TEST_F(Asking, ForTheModulesFindsNomodeset) {
    add_gpu(*this, {"00:02.0", "8086:9a49", ""});
    fake_proc("/proc/cmdline", "ro nomodeset\n");
    EXPECT_TRUE(leads_to("gpu-no-kernel-driver"));
    EXPECT_TRUE(says(read_post(), {"delete nomodeset"}));
}

TEST_F(Asking, ForTheModulesFindsWhatPrimeSelectHasWritten) {
    add_gpu(*this, {"01:00.0", "10de:2204", ""});
    write("/lib/modprobe.d/blacklist-nvidia.conf", "# Do not modify\nblacklist nvidia\nblacklist nvidia-drm\n");
    EXPECT_TRUE(leads_to("gpu-no-kernel-driver"));
    EXPECT_TRUE(says(read_post(), {"prime-select on-demand"}));
}

TEST_F(Asking, ForTheModulesFindsABlacklistAndAFailedBuild) {
    add_gpu(*this, {"0a:00.0", "1002:73bf", ""});
    write("/etc/modprobe.d/blacklist-amdgpu.conf", "blacklist amdgpu\n");
    EXPECT_TRUE(leads_to("gpu-no-kernel-driver"));
    EXPECT_TRUE(says(read_post(), {"blacklist-amdgpu.conf:1", "switched off"}));
    EXPECT_TRUE(lacks(read_post().advice(), "sed"));
    write("/usr/sbin/dkms", "#!/bin/sh\necho amdgpu/6.7.0, 5.4.0-1, x86_64: installed\n", "755");
    asked.clear();
    EXPECT_TRUE(leads_to("gpu-no-kernel-driver"));
    EXPECT_TRUE(says(read_post(), {"DKMS has not built the module amdgpu"}));
}

TEST_F(Asking, ForTheDriversFindsAWindowsLineEnd) {
    add_intel(*this);
    shell("sed -i 's/$/\\r/' " + vendors + "/intel.icd");
    EXPECT_TRUE(leads_to("icd-malformed"));
    EXPECT_TRUE(says(read_post(), {"Windows line ends"}));
}

TEST_F(Asking, ForFilesFindsALoaderWhoseLinkLeadsNowhere) {
    link(lib() + "/libOpenCL.so.1", "libOpenCL.so.1.2");
    hide("$LIB/libOpenCL.so");
    EXPECT_TRUE(leads_to("loader-link-broken"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForFilesFindsNvidiasLibraryOfAnotherVersion) {
    add_gpu(*this, {"01:00.0", "10de:2204", "nvidia"});
    load_nvidia_modules(*this, "535.183.01");
    add_blank_library(lib() + "/libnvidia-opencl.so.535.216.01");
    write(vendors + "/nvidia.icd", lib() + "/libnvidia-opencl.so.535.216.01\n");
    EXPECT_TRUE(leads_to("nvidia-version-mismatch"));
    EXPECT_TRUE(says(read_post(), {"535.183.01", "535.216.01"}));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForRefusalsQuotesTheFileThatADriverMayNotOpen) {
    FakeDriver driver = intel_driver();
    driver.nodes.emplace_back("/srv/chips.db");
    write("/srv/chips.db", "", "600");
    add_intel(*this, driver);
    write("/srv/post.txt", "OpenCL finds no device.\nShown: variables\n");
    write("/srv/answer.txt", as_user(run("--from /srv/post.txt").text("/paste/ask_for")).out);
    EXPECT_TRUE(says(run("--from /srv/answer.txt"), {"/srv/chips.db", "EACCES"}));
}

TEST_F(Asking, ForALoadOfEachDriverFindsTheOneThatIsGone) {
    add_intel(*this);
    hide("$LIB/intel-opencl/libigdrcl.so");
    EXPECT_TRUE(leads_to("icd-library-missing"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForPackagesFindsARuntimeThatIsTooOld) {
    add_gpu(*this, {"03:00.0", "8086:e20b", "xe"});
    add_blank_library(lib() + "/libigdrcl.so");
    write(vendors + "/intel.icd", lib() + "/libigdrcl.so\n");
    add_package("intel-opencl-icd", "22.43.24595.41-1");
    EXPECT_TRUE(leads_to("runtime-wrong-generation"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForVariablesFindsTheOneThatHidesTheDrivers) {
    add_amd(*this);
    set_variable("OCL_ICD_VENDORS", "/srv");
    EXPECT_TRUE(leads_to("env-hides-devices"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForNvidiaSmiFindsAnUpgradeWithoutARestart) {
    add_gpu(*this, {"01:00.0", "10de:2204", "nvidia"});
    write("/usr/bin/nvidia-smi", "#!/bin/sh\necho Failed to initialize NVML: Driver/library version mismatch\n", "755");
    EXPECT_TRUE(leads_to("nvidia-version-mismatch", "No OpenCL on my RTX 3090."));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForCondasLoaderFindsOneThatStandsApart) {
    add_amd(*this);
    write("/opt/env/lib/libOpenCL.so.1", "");
    write("/opt/env/etc/OpenCL/vendors/.conda_keep", "");
    set_variable("CONDA_PREFIX", "/opt/env");
    EXPECT_TRUE(leads_to("loader-shadowed", "pyopencl from conda finds no GPU."));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForFlatpaksRuntimesFindsAnExtensionOfAnotherVersion) {
    add_gpu(*this, {"01:00.0", "10de:2204", "nvidia"});
    write(vendors + "/nvidia.icd", "libc.so.6\n");
    write("/usr/bin/clinfo", "#!/bin/sh\necho 'Platform #0: NVIDIA CUDA\n `-- Device #0: NVIDIA GeForce RTX 3090'\n",
          "755");
    write("/usr/bin/nvidia-smi", "#!/bin/sh\necho '| NVIDIA-SMI 550.90.07  Driver Version: 550.90.07 |'\n", "755");
    write("/usr/bin/flatpak", "#!/bin/sh\necho org.freedesktop.Platform.GL.nvidia-550-78\n", "755");
    EXPECT_TRUE(leads_to("flatpak-driver-missing", "darktable from Flathub has no OpenCL."));
    EXPECT_TRUE(holds(read_post().advice(), "flatpak update"));
    write("/usr/bin/flatpak", "#!/bin/sh\necho org.freedesktop.Platform.GL.nvidia-550-90-07\n", "755");
    asked.clear();
    EXPECT_FALSE(leads_to("flatpak-driver-missing", "darktable from Flathub has no OpenCL."));
}

TEST_F(Asking, ForWhatClinfoLoadsFindsAPartThatTheDriverOpensLater) {
    FakeDriver driver = amd_driver();
    driver.companions = {"libamd_comgr.so.2"};
    add_amd(*this, driver);
    EXPECT_TRUE(leads_to("icd-dependency-missing"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForWhatTheProgramLoadsFindsItsOwnLoader) {
    add_amd(*this);
    shell("mkdir -p /opt/app; cp $LIB/libOpenCL.so.1 /opt/app");
    program = " env LD_LIBRARY_PATH=/opt/app OCL_ICD_VENDORS=/srv clinfo -l";
    EXPECT_TRUE(leads_to("loader-shadowed"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForAServicesGroupsFindsTheOneThatItLacks) {
    add_amd(*this);
    shell("useradd --system boinc");
    EXPECT_TRUE(leads_to("device-permission", "BOINC sees no GPU."));
    EXPECT_TRUE(holds(read_post().advice(), "usermod -aG render boinc"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForAServicesUnitFindsTheSettingThatHidesTheGpu) {
    add_amd(*this);
    shell("useradd --system -G render boinc");
    write("/usr/bin/systemctl", "#!/bin/sh\n[ $2 = boinc-client ] && echo '[Service]\nPrivateDevices=yes'\n", "755");
    EXPECT_TRUE(leads_to("service-setting", "BOINC sees no GPU."));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForTheProgramsOwnErrorsFindsWhatThePostLeftOut) {
    add_amd(*this);
    write("/usr/bin/miner", "#!/bin/sh\necho Starting; echo 'error: not compiled with OpenCL' >&2\n", "755");
    program = " miner";
    EXPECT_TRUE(leads_to("app-refuses-device"));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForDevelopmentFilesFindsThoseThatOnlyAnSdkHas) {
    write("/opt/sdk/include/CL/cl.h", "");
    hide("/usr/include/CL/cl.h");
    EXPECT_TRUE(leads_to("dev-headers-missing", "My OpenCL example ends in \"make: *** [all] Error 2\"."));
    EXPECT_TRUE(says(read_post(), {"/opt/sdk/include/CL/cl.h"}));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForFilesFindsADriverThatNothingRegisters) {
    add_gpu(*this, {"0a:00.0", "1002:73bf", "amdgpu"});
    write("/opt/rocm-6.2.0/lib/libamdocl64.so", "");
    EXPECT_TRUE(leads_to("icd-unregistered"));
    EXPECT_TRUE(says(read_post(), {"/opt/rocm-6.2.0/lib/libamdocl64.so"}));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForTheLastCoreFindsTheDriverThatCrashed) {
    add_amd(*this);
    write("/usr/bin/coredumpctl", "#!/bin/sh\necho '  #0  0x00007f1 n/a (libamdocl64.so + 0x1f2e)'\n", "755");
    EXPECT_TRUE(leads_to("driver-crash", "My OpenCL program crashes."));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForSnapsFilesFindsThatNoneHasADriver) {
    add_amd(*this);
    EXPECT_TRUE(leads_to("app-sandboxed", "The snap of darktable finds no OpenCL device."));
    EXPECT_TRUE(lacks(asked, "cldoctor"));
}

TEST_F(Asking, ForUpdatesQuotesThatOfTheRuntime) {
    add_amd(*this);
    write("/var/log/dpkg.log", "2026-01-05 10:00:00 upgrade rocm-opencl-icd:amd64 5.2.3-1 5.7.1-6\n");
    write("/srv/post.txt", "OpenCL stopped working.\n");
    write("/srv/answer.txt", as_user(run("--from /srv/post.txt").text("/paste/ask_for")).out);
    EXPECT_TRUE(holds(run_text("--from /srv/answer.txt").out, "5.2.3-1 5.7.1-6"));
}

TEST_F(Asking, ForTheJournalFindsACrashInADriverAndARefusalOfSelinux) {
    add_amd(*this);
    for (const auto& [id, line] : std::map<std::string, std::string>{
             {"driver-crash", "miner[74]: segfault at 10 ip 7f15 sp 7fff error 4 in libamdocl64.so[7f15+15c000]"},
             {"device-permission", "AVC avc:  denied  { read write } for  pid=9 comm=\"boinc\" name=\"kfd\" "
                                   "tclass=chr_file permissive=0"}}) {
        write("/usr/bin/journalctl", "#!/bin/sh\necho 'ls[3]: segfault at 0 in libc.so.6'\necho '" + line + "'\n",
              "755");
        asked.clear();
        EXPECT_TRUE(leads_to(id, "My OpenCL program crashes, or finds no GPU."));
        EXPECT_TRUE(lacks(asked, "cldoctor"));
    }
}

TEST_F(Asking, ForTheKernelsLogComesSecond) {
    add_gpu(*this, {"0a:00.0", "1002:73bf", "amdgpu"});
    add_blank_library(lib() + "/libamdocl64.so");
    write(vendors + "/amdocl64.icd", lib() + "/libamdocl64.so\n");
    write("/var/log/dmesg", "[    4.200000] kfd kfd: amdgpu: skipped device 1002:73bf, PCI rejects atomics 730<0\n");
    EXPECT_TRUE(leads_to("known-problem"));
    EXPECT_TRUE(lacks(asked.substr(0, asked.find('\n')), "sudo") && lacks(asked, "cldoctor"));
}

TEST_F(Asking, OfAHealthyMachineBringsNoFinding) {
    add_amd(*this);
    write("/srv/post.txt", "OpenCL");
    const std::string question = run("--from /srv/post.txt").text("/paste/ask_for");
    write("/srv/answer.txt", as_user(question).out);
    const Report report = run("--from /srv/answer.txt");
    EXPECT_TRUE(holds(report.text("/paste/recognised"), "LD_DEBUG"));
    EXPECT_EQ(report.primary, "") << report.digest();
}

TEST_F(Asking, ForCldoctorItselfComesLast) {
    add_intel(*this);
    add_blank_library(lib() + "/intel-opencl/libigdrcl.so");
    EXPECT_TRUE(leads_to("icd-library-invalid"));
    EXPECT_TRUE(holds(asked, "cldoctor --format markdown"));
}

TEST_F(Asking, ForARunOfTheProgramWhereEveryGpuIsListed) {
    add_amd(*this);
    write("/usr/bin/PROGRAM", "#!/bin/sh\nOCL_ICD_VENDORS=/srv exec clinfo -l\n", "755");
    EXPECT_TRUE(leads_to("env-hides-devices"));
    EXPECT_TRUE(holds(asked, "cldoctor run"));
}

}  // namespace
}  // namespace e2e
