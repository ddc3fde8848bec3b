// What the tables say of kernel messages, applications and services, held to their sources.
#include <gtest/gtest.h>

#include "machine.hpp"

namespace cldoctor::test {
namespace {

Report after_xid(int number) {
    Machine m;
    m.card(rtx_3090, "nvidia");
    m.nvidia();
    m.host.events = {{filled("NVRM: Xid (PCI:0000:01:00): {number}, pid=7", {{"number", number}})}};
    return m.run();
}

TEST(Xids, FatalOnesAreErrors) {
    for (const int number : {157, 167, 169, 173, 175}) EXPECT_EQ(after_xid(number).verdict, Verdict::error) << number;
    for (const int number : {156, 168, 176}) EXPECT_EQ(after_xid(number).verdict, Verdict::warning) << number;
}

TEST(Xids, AProgramsOwnAreNoFaultOfTheCard) {
    for (const int number : {47, 65, 73, 142, 174}) {
        const Report report = after_xid(number);
        EXPECT_EQ(report.verdict, Verdict::ok) << number;
        EXPECT_NE(finding(report, "gpu-program-fault"), nullptr) << number;
    }
}

TEST(Xids, AnUnknownOneGetsNoReassurance) {
    const Report report = after_xid(999);
    EXPECT_EQ(report.verdict, Verdict::warning);
    EXPECT_PRED2(contains, text_of(report), "harmless or fatal");
    EXPECT_FALSE(contains(text_of(report), "coped"));
}

TEST(Xids, EachHasOneMeaning) {
    Strings seen;
    for (const auto& [id, event] : knowledge().tables().event) {
        for (const std::string& number : event.numbers) EXPECT_FALSE(has(seen, number)) << number;
        if (event.only_in.empty()) append(seen, event.numbers);  // A narrower entry must come before the general one.
    }
}

TEST(KernelMessages, AmdgpuLosesItsCard) {
    for (const char* line :
         {"amdgpu 0000:01:00.0: amdgpu: device lost from bus!", "amdgpu 0000:01:00.0: device lost from bus!"}) {
        Machine m;
        m.card(rx_6800, "amdgpu");
        m.runtime("rocm");
        m.host.events = {{line}};
        EXPECT_EQ(primary_of(m.run()), "gpu-lost") << line;
    }
}

TEST(KernelMessages, XeRefusesAGpuThatIsTooNewAndThoseOfI915) {
    const std::string line = "xe 0000:01:00.0: Your graphics device e20b is not officially supported";
    EXPECT_TRUE(matches(line, knowledge().tables().search.kernel_log));
    const auto blames_the_kernel = [&](const char* card, const char* kernel_driver) {
        Machine m;
        m.host.system.kernel = "6.17.0";
        m.card(card, kernel_driver);
        m.host.modules.on_disk["xe"] = "xe.ko";
        add_once(m.host.modules.loaded, "xe");
        m.runtime("intel", "25.05").devices.clear();
        m.kernel_log(line + "\n               use xe.force_probe='e20b' and i915.force_probe='!e20b'");
        return contains(text_of(m.run()), "older than the Intel GPU");
    };
    EXPECT_TRUE(blames_the_kernel("8086:e20b", ""));
    EXPECT_FALSE(blames_the_kernel(arc_a770, "i915"));
}

App plain_program(const std::string& name) {
    return {.path = "/usr/bin/" + name,
            .elf = ElfKind::native,
            .use = LoaderUse::linked,
            .loader_names = {"libOpenCL.so.1"},
            .loader = "/usr/lib/libOpenCL.so.1"};
}

/// The program's package, beside one GPU that is fit for it.
Driver& with_application(Machine& m, const std::string& name, const std::string& version, const std::string& platform) {
    m.remove_pocl();
    m.viewpoint = Viewpoint::app;
    m.host.app = plain_program(name);
    m.host.app->application = name;
    m.host.packages.list.push_back({name, version});
    m.card(rx_6800, "amdgpu");
    Driver& driver = m.runtime("rocm");
    driver.platform = platform;
    driver.devices.front().images = true;
    driver.devices.front().memory = std::uint64_t{8} << 30;
    return driver;
}

/// The setting that cldoctor would switch on.
std::string darktable_needs(const std::string& platform, const Strings& lines, const std::string& version = "5.4.1") {
    Machine m;
    with_application(m, "darktable", version, platform);
    m.host.app->settings = {{"/etc/darktablerc"}};
    for (const std::string& line : lines)
        m.host.app->settings.push_back({"/etc/darktablerc", m.host.app->settings.size(), line});
    const Report report = m.run();
    const Finding* found = finding(report, "app-setting");
    return found != nullptr && found->fix && !found->fix->actions.empty() ? found->fix->actions.back().value : "";
}

TEST(Darktable, IntelsPlatformsShareASwitch) {
    for (const char* name :
         {"Intel(R) OpenCL HD Graphics", "Intel(R) OpenCL Graphics", "Intel(R) OpenCL UHD Graphics"}) {
        EXPECT_EQ(darktable_needs(name, {"clplatform_intelropenclhdgraphics=FALSE"}),
                  "clplatform_intelropenclhdgraphics=TRUE");
        EXPECT_EQ(darktable_needs(name, {"clplatform_other=FALSE"}), "");
    }
}

TEST(Darktable, UnlistedPlatformsAreOffUnlessTold) {
    EXPECT_EQ(darktable_needs("ARM Platform", {}), "clplatform_other=TRUE");
    EXPECT_EQ(darktable_needs("clvk", {"clplatform_other=FALSE"}), "clplatform_other=TRUE");
    EXPECT_EQ(darktable_needs("clvk", {"clplatform_other=TRUE"}), "");
    EXPECT_EQ(darktable_needs("clvk", {}, "4.2.1"), "");
    EXPECT_EQ(darktable_needs("NVIDIA CUDA", {"clplatform_other=FALSE"}), "");
}

TEST(Darktable, APlatformsOwnKeyComesFirst) {
    EXPECT_EQ(darktable_needs("clvk", {"clplatform_clvk=TRUE", "clplatform_other=FALSE"}), "");
    EXPECT_EQ(darktable_needs("clvk", {"clplatform_clvk=FALSE", "clplatform_other=TRUE"}), "clplatform_clvk=TRUE");
}

TEST(Hashcat, SevenSkipsOldRuntimesOfAmdAndIntel) {
    const auto refuses = [](const char* version, DeviceType type, const char* driver_version) {
        Machine m;
        const char* platform = type == DeviceType::cpu ? "Intel(R) OpenCL" : "AMD Accelerated Parallel Processing";
        Device& device = with_application(m, "hashcat", version, platform).devices.front();
        device.type = type;
        device.driver_version = driver_version;
        return finding(m.run(), "app-refuses-device") != nullptr;
    };
    EXPECT_TRUE(refuses("7.1.2", DeviceType::gpu, "2906.7"));
    EXPECT_FALSE(refuses("7.1.2", DeviceType::gpu, "3581.0 (HSA1.1,LC)"));
    EXPECT_FALSE(refuses("6.2.6", DeviceType::gpu, "2906.7"));
    EXPECT_TRUE(refuses("7.1.2", DeviceType::cpu, "18.1.0.0920"));
    EXPECT_FALSE(refuses("7.1.2", DeviceType::cpu, "2023.16.7.0.21_160000"));
}

TEST(DropIn, OverridesAValueThatAnEnvironmentFileMayHaveGiven) {
    const auto commands = [](const std::string& unit, bool has_a_value) {
        Machine m;
        m.remove_pocl();
        m.card(rx_6800, "amdgpu");
        m.runtime("rusticl", "25.0").needs = {{"RUSTICL_ENABLE", "radeonsi"}};
        m.viewpoint = Viewpoint::process;
        m.host.app = plain_program("boinc");
        m.host.process = RunningProcess{4242, "boinc", 120, "boinc", unit};
        if (has_a_value) m.set("RUSTICL_ENABLE", "iris");
        return commands_of(m.run());
    };
    EXPECT_PRED2(contains, commands("boinc.service", false), "Environment=RUSTICL_ENABLE=radeonsi");
    const std::string overriding = commands("boinc.service", true);
    const std::string file = "/etc/systemd/system/boinc.service.d/zz-rusticl_enable.env";
    EXPECT_PRED2(contains, overriding, "EnvironmentFile=-" + file);
    EXPECT_TRUE(any(split(overriding, "\n"), [&](const std::string& line) {
        return matches(line, {"*RUSTICL_ENABLE=*radeonsi*" + file + "*"});
    })) << overriding;
    EXPECT_PRED2(contains, commands("a@b\\x2dc.service", true), "=-/etc/systemd/system/a@b?x2dc.service.d/");
}

}  // namespace
}  // namespace cldoctor::test
