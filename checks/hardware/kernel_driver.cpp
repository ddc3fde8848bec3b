#include "advice/pasted_lines.hpp"
#include "checks/checks.hpp"

namespace cldoctor {
namespace {

/// A maker's package has replaced the kernel's own module, and has none for the running kernel.
std::optional<Obstacle> dkms_obstacle(Inquiry& in, const std::string& module) {
    if (module_file(in, module).present() || !in.consult(Section::module_files)) return std::nullopt;
    const ModuleFiles& files = in.host.module_files;
    const std::string* state =
        first(files.dkms, [&](const std::string& line) { return line.starts_with(module + "/"); });
    if (state == nullptr || contains(*state, in.host.system.kernel)) return std::nullopt;
    Obstacle obstacle{
        unbuilt_module(module),
        {say("DKMS has {state}.", {{"state", *state}})},
        realise(in, {say("That version probably does not support this kernel. Update it, start an older kernel "
                         "from the boot menu, or remove its package and use the kernel's own module."),
                     need::KernelChange{}})};
    append(obstacle.evidence, verbatim_lines(first_lines(files.dkms_errors.text, 3)));
    return obstacle;
}

Obstacle old_kernel_obstacle(Inquiry& in, const Family& family, const std::string& kernel) {
    return {say("The kernel is probably too old for it"),
            {say("{family} needs about Linux {since}; this is {kernel}.",
                 {{"family", family.name}, {"since", family.kernel_since}, {"kernel", kernel}})},
            realise(in, {say("Install a newer kernel and GPU firmware, from the distribution's backports or hardware "
                             "enablement packages."),
                         need::KernelChange{}})};
}

std::optional<Obstacle> in_tree_obstacle(Inquiry& in, const GpuView& gpu) {
    const Family& family = *gpu.kind.family;

    if (family.kernel_drivers.empty()) return std::nullopt;
    const std::string& module = family.kernel_drivers.front();
    if (auto ban = ban_obstacle(in, module)) return ban;
    if (auto unbuilt = dkms_obstacle(in, module)) return unbuilt;
    if (auto rejected = rejected_module(in, module)) return rejected;
    if (auto firmware = firmware_obstacle(in, gpu)) return firmware;
    if (compare_versions(in.host.system.kernel, family.kernel_since) < 0)
        return old_kernel_obstacle(in, family, in.host.system.kernel);
    if (module_file(in, module).absent()) {
        return Obstacle{
            say("The running kernel has no module {module}", {{"module", module}}),
            {},
            realise(
                in,
                {say("Cloud and minimal kernels leave GPU drivers out. Install the distribution's full kernel, or its "
                     "extra modules (Ubuntu: linux-modules-extra), and restart the machine."),
                 need::KernelChange{}})};
    }
    return std::nullopt;
}

Obstacle unknown_obstacle(Inquiry& in, const GpuView& gpu) {
    Obstacle obstacle{say("cldoctor cannot see why"), quoted_log(in, kernel_lines(in, gpu))};
    const Strings& drivers = gpu.kind.family->kernel_drivers;
    if (drivers.empty() || has(in.host.modules.loaded, drivers.front())) {
        obstacle.reason = say("Its kernel module is loaded, but is not using it");
        obstacle.fix.text =
            say("The kernel log should say why. If the GPU is newer than Linux {kernel}, install a newer kernel. If "
                "it worked before an update, start the previous kernel from the boot menu.",
                {{"kernel", in.host.system.kernel}});
        if (!drivers.empty() && contains(module_file(in, drivers.front()).or_empty(), "/dkms/"))
            obstacle.evidence.push_back(say("The module is not the kernel's own, but was built by DKMS."));
    } else {
        obstacle.fix = {say("Load the module by hand. If that fails, its message gives the reason."),
                        {load_module(drivers.front())}};
    }
    obstacle.fix = realise(in, kernel_change(obstacle.fix));
    return obstacle;
}

/// A text shows no module's files.
std::optional<Obstacle> obstacle_in_text(Inquiry& in, const GpuView& gpu) {
    const Strings& modules = gpu.kind.family->kernel_drivers;
    const std::string module = modules.empty() ? "" : modules.front();
    // AMD's installer bans the kernel's own module while its replacement is not built.
    if (has(in.facts.paste->unbuilt, module))
        return Obstacle{
            unbuilt_module(module),
            each(bans_on(in, module), [](const ModuleRule* rule) { return quote(*rule); }),
            {say("Install the headers of this kernel, and run \"sudo dkms autoinstall\". If that fails, this "
                 "version of the driver does not support this kernel.")}};
    if (auto ban = modules.empty() ? std::nullopt : ban_obstacle(in, module)) {
        if (!bans_on(in, module).front()->file.empty()) ban->fix.actions.clear();  // The file's name is the text's.
        return ban;
    }
    if (auto firmware = firmware_obstacle(in, gpu)) return firmware;
    if (auto logged = logged_obstacle(in, gpu)) return logged;
    const std::string& kernel = in.facts.paste->kernel;
    if (!kernel.empty() && compare_versions(kernel, gpu.kind.family->kernel_since) < 0)
        return old_kernel_obstacle(in, *gpu.kind.family, kernel);
    for (const PastedLine& line : in.facts.paste->lines) {
        const Saying* saying = saying_of(in.knowledge, line);
        if (saying != nullptr && saying->is_sure && saying->maker == gpu.facts->vendor_id &&
            matches(saying->finding, {name_of(FindingId::gpu_no_kernel_driver), name_of(FindingId::gpu_disabled)}))
            return Obstacle{prose(trim(saying->meaning, ".")), {}, {prose(saying->advice)}};
    }
    Fix fix{say("The kernel's log says why.")};
    if (const Route* route = gpu.route("nvidia"))
        fix.text += say("It needs {runtime}, with its OpenCL part.", {{"runtime", label_of(in, *route)}});
    return Obstacle{say("cldoctor cannot see why"), quoted_log(in, kernel_lines(in, gpu)), fix};
}

void check_kernel_driver(Inquiry& in) {
    for (const GpuView* gpu : in.suspects()) {
        // The firmware's frame buffer can hold a card, but does not drive it.
        const std::string& driver = gpu->facts->driver;
        if (!driver.empty() && !matches(driver, in.knowledge.tables().system.framebuffers)) continue;
        if (gpu->facts->driver_unseen) continue;
        auto found = in.facts.paste                    ? obstacle_in_text(in, *gpu)
                     : gpu->route("nvidia") != nullptr ? nvidia_module_obstacle(in, *gpu)
                                                       : in_tree_obstacle(in, *gpu);
        if (!found) found = logged_obstacle(in, *gpu);
        const Obstacle obstacle = found ? *found : unknown_obstacle(in, *gpu);
        Finding finding{.id = FindingId::gpu_no_kernel_driver,
                        .subject = gpu->facts->id,
                        .summary = say("The {gpu} has no kernel driver. {reason}",
                                       {{"gpu", gpu->name}, {"reason", obstacle.reason}}),
                        .evidence = {identity_of(*gpu)},
                        .fix = obstacle.fix};
        append(finding.evidence, obstacle.evidence);
        in.blame(*gpu, finding);
    }
}

}  // namespace

Check kernel_driver_check() {
    return {.run = check_kernel_driver,
            .question = say("Why does a GPU have no kernel driver?"),
            .needs = {Section::gpus, Section::modules},
            .needs_of_text = any_text};
}

}  // namespace cldoctor
