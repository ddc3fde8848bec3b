// What the kernel's log and the tools that switch graphics give away.
#include "fixture/hardware.hpp"

namespace e2e {
namespace {

class KernelSide : public MachineWithoutPocl {};

TEST_F(KernelSide, ARefusalIsShownWithWhatLedUpToItHoweverManySymbolsAreMissing) {
    add_nvidia(*this);
    hide("/dev/nvidia-uvm /sys/module/nvidia_uvm");
    write("/var/log/dmesg", "[ 1.0] nvidia_uvm: module uses symbols from proprietary module nvidia,\n"
                            "       inheriting taint.\n");
    shell(
        "for n in $(seq 200); do echo \"[ 2.$n] nvidia_uvm: Unknown symbol name_$n (err -2)\"; done >>/var/log/dmesg");
    const Report report = run();
    EXPECT_TRUE(blames(report, "nvidia-uvm-missing"));
    EXPECT_TRUE(says(report, {"refuses", "proprietary module", "inheriting taint", "Unknown symbol name_1 "}));
    EXPECT_TRUE(lacks(report.advice(), "nvidia-modprobe"));
}

TEST_F(KernelSide, AWordIsTakenOffTheCommandLineWhereGrubHasItButNotByFix) {
    add_gpu(*this, {"0a:00.0", "1002:73bf", ""});
    fake_proc("/proc/cmdline", "ro quiet nomodeset\n");
    write("/etc/default/grub", "# nomodeset\nGRUB_CMDLINE_LINUX_DEFAULT=\"quiet nomodeset\"\n");
    write("/usr/sbin/update-grub", "#!/bin/sh\ncp /etc/default/grub /run/grub.cfg\n", "755");
    EXPECT_TRUE(blames(run(), "gpu-no-kernel-driver"));
    EXPECT_TRUE(says(last_report(), {"boot menu", "update-grub"}));
    const std::string commands = last_report().finding("gpu-no-kernel-driver").commands.at(0) + "; sudo update-grub";
    run_text("fix --yes");
    EXPECT_TRUE(lacks(shell("ls /run"), "grub.cfg"));
    as_user(commands);
    EXPECT_EQ(shell("cat /run/grub.cfg"), "# nomodeset\nGRUB_CMDLINE_LINUX_DEFAULT=\"quiet \"\n");

    fake_proc("/proc/cmdline", "modprobe.blacklist=nouveau,amdgpu\n");
    write("/etc/default/grub", "GRUB_CMDLINE_LINUX=modprobe.blacklist=nouveau,amdgpu\n");
    EXPECT_TRUE(lacks(run().advice(), "grub"));
    EXPECT_TRUE(says(last_report(), {"delete amdgpu from modprobe.blacklist"}));
    fake_proc("/proc/cmdline", "nomodeset\n");
    write("/etc/default/grub", "GRUB_CMDLINE_LINUX=nomodeset\n");
    shell("ln -sf /bin/busybox /usr/bin/sed; ln -sf /bin/busybox /bin/sh");
    EXPECT_TRUE(lacks(run().advice(), "sed"));
    EXPECT_TRUE(says(last_report(), {"they come from /etc/default/grub"}));
    write("/usr/sbin/grubby", "", "755");
    EXPECT_TRUE(holds(run().advice(), "grubby --update-kernel=ALL --remove-args nomodeset"));
}

TEST_F(KernelSide, SupergfxdIsKnownByItsConfigurationAlone) {
    FakeDriver driver = nvidia_driver();
    driver.devices.clear();
    install_nvidia_modules(*this, driver.version);
    install_nvidia(*this, driver);
    write("/usr/bin/supergfxctl", "#!/bin/sh\n", "755");
    write("/etc/supergfxd.conf", "{\n  \"vfio_enable\": false,\n  \"mode\": \"Integrated\"\n}\n");
    const Report report = run();
    EXPECT_TRUE(blames(report, "gpu-disabled"));
    EXPECT_TRUE(says(report, {"supergfxctl --mode Hybrid"}));
    for (const char* content : {"{\"mode\": \"Hybrid\"}", "{\"mode\": 3}", "[\"mode"}) {
        write("/etc/supergfxd.conf", content);
        EXPECT_TRUE(lacks(run().advice(), "supergfxctl"));
    }
}

}  // namespace
}  // namespace e2e
