#include "advice/module_obstacles.hpp"

#include "actions/files.hpp"
#include "actions/kernel.hpp"
#include "advice/installing.hpp"
#include "advice/nvidia_risks.hpp"
#include "base/shell.hpp"
#include "queries/evidence.hpp"
#include "sites/realise.hpp"

namespace cldoctor {
namespace {

/// Empty where the module comes ready-built, or the root cannot be written to.
std::string rebuild_command(Inquiry& in, bool has_dkms_sources) {
    const std::string& usual = in.catalog.packaging.rebuild_modules;
    if (in.catalog.image) return "";
    // Whatever the distribution's habit, what came through DKMS is built by DKMS.
    if (has_dkms_sources) return "dkms autoinstall";
    const bool lacks_akmod =
        usual.starts_with("akmods") && in.consult(Section::packages) && in.host.packages.state == State::present &&
        !any(in.host.packages.list, [](const Package& one) { return one.name.starts_with("akmod-"); });
    return usual.starts_with("dkms") || lacks_akmod ? "" : usual;
}

std::optional<Obstacle> unbuilt_module(Inquiry& in, const GpuView& gpu) {
    const Modules& modules = in.host.modules;
    const Lookup<std::string> module = module_file(in, "nvidia");
    if (module.present()) return std::nullopt;
    if (site_of(in).is_guest) {
        return Obstacle{
            say("The host has not loaded NVIDIA's kernel module"), {}, install_planned(in, gpu, plan_for(in, gpu))};
    }
    in.consult(Section::module_files);
    const ModuleFiles& files = in.host.module_files;
    const bool has_sources = any(files.dkms, [](const std::string& line) { return line.starts_with("nvidia"); });
    if (!has_sources && modules.other_kernels_with_nvidia.empty() && !modules.nvidia_run_installer) {
        const bool has_libraries = !libraries_of(in, "nvidia").empty();
        if (has_libraries && module.unknown()) {
            return Obstacle{say("cldoctor cannot see whether NVIDIA's module is installed"),
                            {say("The list of modules in /lib/modules/{kernel} cannot be read.",
                                 {{"kernel", in.host.system.kernel}})},
                            realise(in, {say("If the kernel has just been upgraded, restart the machine. Otherwise "
                                             "\"sudo modprobe nvidia\" says what is wrong."),
                                         need::KernelChange{}})};
        }
        return Obstacle{say("NVIDIA's kernel driver is not installed"),
                        {has_libraries ? say("NVIDIA's libraries are installed, but not its kernel module.")
                                       : say("NVIDIA's driver is not installed.")},
                        install_planned(in, gpu, plan_for(in, gpu))};
    }
    Obstacle obstacle{say("NVIDIA's module has not been built for the running kernel"),
                      {say("Linux {kernel} has no module nvidia.", {{"kernel", in.host.system.kernel}})}};
    if (!modules.other_kernels_with_nvidia.empty()) {
        obstacle.evidence.push_back(
            say("These kernels have one: {kernels}.", {{"kernels", join(modules.other_kernels_with_nvidia)}}));
    }
    for (const std::string& line : files.dkms) obstacle.evidence.push_back(say("DKMS has {state}.", {{"state", line}}));
    append(obstacle.evidence, verbatim_lines(first_lines(files.dkms_errors.text, 3)));
    if (files.dkms_errors.present() && modules.kernel_headers) {
        obstacle.reason = say("NVIDIA's module failed to build for the running kernel");
        obstacle.fix = {
            say("This driver version probably does not know this kernel. Update NVIDIA's driver, or start an "
                "older kernel from the boot menu.")};
    } else if (const auto reason = reason_not_to_build(in)) {
        obstacle.fix = {*reason};
    } else if (modules.nvidia_run_installer && !has_sources) {
        obstacle.fix = {
            say("The driver came from NVIDIA's .run installer, which builds for one kernel only. Run it again, "
                "or remove it with \"sudo nvidia-uninstall\" and install the distribution's packages.")};
    } else {
        obstacle.fix = modules.kernel_headers
                           ? Fix{say("Build the module for this kernel, then restart the machine.")}
                           : install(in, "kernel-headers",
                                     say("Install this kernel's headers, build the module, then restart the machine."));
        if (const std::string rebuild = rebuild_command(in, has_sources); !rebuild.empty()) {
            obstacle.fix.actions.push_back(at_next_start(run_as_root(rebuild)));
            obstacle.fix.text += secure_boot_caution(in);
        } else {
            obstacle.fix = {
                say("Update the whole system, so that the kernel and NVIDIA's ready-built modules match, then "
                    "restart the machine.")};
        }
    }
    obstacle.fix = realise(in, kernel_change(obstacle.fix));
    return obstacle;
}

/// Such a word is often there because the screen stayed black without it, hence one start on trial.
Fix without_boot_word(const Inquiry& in, const ModuleRule& ban) {
    const Actions actions = drop_boot_word(in, ban.text);
    const Message word = contains(ban.text, ",")
                             ? say("{module} from {word}", {{"module", ban.module}, {"word", ban.text}})
                             : verbatim(ban.text);
    const Message lasting = actions.empty() ? say("If the screen works, also delete it in the boot loader's settings. "
                                                  "With GRUB, they come from /etc/default/grub.")
                                            : say("If the screen works, make that permanent:");
    return {
        say("Restart the machine, press e in the boot menu, delete {word}, and press F10. That holds for one start.",
            {{"word", word}}) +
            lasting,
        actions};
}

}  // namespace

std::optional<Obstacle> rejected_module(Inquiry& in, const std::string& module) {
    const bool is_nvidias = module == "nvidia";
    const bool is_built_here = in.knowledge.comes_with_a_runtime(module) ||
                               matches(module_file(in, module).or_empty(), {"*/dkms/*", "*/extra/*"});
    if (!is_built_here || has(in.host.modules.loaded, module) || in.host.system.secure_boot == false)
        return std::nullopt;
    const Lookup<Strings> log = kernel_lines(in, in.knowledge.tables().system.rejections);
    Messages evidence = quoted_log(in, log);
    const bool log_says_so = log.present();
    const bool is_unsigned = is_nvidias && in.host.system.secure_boot == true && in.consult(Section::module_files) &&
                             in.host.module_files.nvidia_signed == false;
    const bool is_likely = !is_nvidias && log.unknown() && in.host.system.secure_boot == true;
    if (!log_says_so && !is_unsigned && !is_likely) return std::nullopt;
    if (is_unsigned) evidence.insert(evidence.begin(), say("Secure Boot is on, and NVIDIA's module is not signed."));
    return Obstacle{
        (log_says_so ? say("The kernel rejects the module {module} under Secure Boot")
                     : say("Secure Boot probably keeps the module {module} from loading"))
            .with({{"module", module}}),
        evidence,
        realise(in, {say("Sign the module and enrol (register) the key. Run \"sudo mokutil --import\" with the key "
                         "file of DKMS (/var/lib/dkms/mok.pub, or /var/lib/shim-signed/mok/MOK.der) or of akmods "
                         "(/etc/pki/akmods/certs/public_key.der). Then restart, and choose \"Enroll MOK\". Turn "
                         "Secure Boot off only as a last resort."),
                     need::KernelChange{}})};
}

std::optional<Obstacle> ban_obstacle(Inquiry& in, const std::string& module) {
    const auto bans = bans_on(in, module);
    if (bans.empty()) return std::nullopt;
    const ModuleRule& ban = *bans.front();
    Obstacle obstacle{say("The module {module} is switched off", {{"module", module}}),
                      each(bans, [](const ModuleRule* rule) { return quote(*rule); })};
    if (in.facts.holds_module_back && in.knowledge.comes_with_a_runtime(module) && in.survey.probed() &&
        in.host.modules.nvidia_modprobe == "setuid" &&
        all(bans, [](const ModuleRule* rule) { return rule->kind == RuleKind::blacklist; }))
        obstacle.evidence.push_back(say("cldoctor has left it off. Other programs may load it in spite of that."));
    if (ban.file.empty()) {
        obstacle.fix = without_boot_word(in, ban);
    } else {
        obstacle.fix.text = say(
            "Unless that is on purpose, as with prime-select or envycontrol set to the integrated GPU, comment those "
            "lines out, rebuild the initramfs (the small system that starts Linux), and restart the machine.");
        for (const ModuleRule* rule : bans) {
            if (!is_under(rule->file, "/etc")) continue;
            obstacle.fix.actions.push_back(at_next_start(comment_out(rule->file, rule->line)));
        }
        if (!obstacle.fix.actions.empty()) append(obstacle.fix.actions, rebuild_initramfs(in));
    }
    obstacle.fix = realise(in, kernel_change(obstacle.fix));
    return obstacle;
}

std::optional<Obstacle> firmware_obstacle(Inquiry& in, const GpuView& gpu) {
    const SystemNames& names = in.knowledge.tables().system;
    const Strings log = kernel_lines(in, gpu).or_empty();
    const std::string* surrender = first(log, [&](const std::string& line) { return matches(line, names.surrenders); });
    if (surrender == nullptr && (!gpu.facts->driver.empty() || gpu.facts->driver_unseen)) return std::nullopt;
    for (const std::string& line : log) {
        const Strings words = split(line, " '\":,()");
        const std::string* file = first(words, [](const std::string& word) {
            return matches(word, {"*.bin", "*.fw"});
        });
        if (file == nullptr || !matches(line, names.firmware_failures) || matches(*file, names.optional_firmware))
            continue;
        Strings lines{line};
        if (surrender != nullptr) add_once(lines, *surrender);
        Obstacle obstacle{say("Its firmware, {file}, could not be loaded", {{"file", *file}}),
                          quoted_log(in, Lookup<Strings>::found(lines))};
        const SoughtFile* on_disk = in.seek_file("/lib/firmware/" + *file);
        if (on_disk != nullptr && !on_disk->blocker.empty() && !site_of(in).is_guest) {
            obstacle.fix = {say("The firmware is installed now, but was not there when the driver started. Update the "
                                "initramfs, the small system that starts Linux, and restart the machine."),
                            rebuild_initramfs(in)};
        } else {
            obstacle.fix = install(
                in, in.knowledge.vendor(gpu.facts->vendor_id).firmware,
                say("Install or update the GPU firmware, and restart the machine. If the distribution's is too old to "
                    "have that file, take it from the linux-firmware project and put it into /lib/firmware."));
            if (!obstacle.fix.actions.empty()) append(obstacle.fix.actions, rebuild_initramfs(in));
        }
        obstacle.fix = realise(in, kernel_change(obstacle.fix));
        return obstacle;
    }
    return std::nullopt;
}

Fix follow_sign(Inquiry& in, const Sign& sign, const std::string& runtime) {
    const Message advice = prose(sign.advice);
    Fix fix = sign.reinstall ? reinstall(in, sign.install.empty() ? runtime : sign.install, advice)
                             : install(in, sign.install, advice);
    if (!sign.module_options.empty()) {
        fix.actions.push_back(set_module_options(sign.module_options));
        append(fix.actions, rebuild_initramfs(in));
    }
    return sign.on_host ? realise(in, kernel_change(fix)) : fix;
}

std::optional<Obstacle> logged_obstacle(Inquiry& in, const GpuView& gpu) {
    const auto& routes = gpu.kind.family->routes;
    const std::string runtime = routes.empty() ? "" : routes.front().runtime;
    const auto match = sign_in(in, runtime, kernel_lines(in, gpu).or_empty(), true);
    if (!match) return std::nullopt;
    return Obstacle{prose(trim(match->sign->cause, ".")), quoted_log(in, Lookup<Strings>::found({match->line})),
                    follow_sign(in, *match->sign, runtime)};
}

std::optional<Obstacle> nvidia_module_obstacle(Inquiry& in, const GpuView& gpu) {
    if (auto unbuilt = unbuilt_module(in, gpu)) return unbuilt;
    if (auto ban = ban_obstacle(in, "nvidia")) return ban;
    return rejected_module(in, "nvidia");
}

}  // namespace cldoctor
