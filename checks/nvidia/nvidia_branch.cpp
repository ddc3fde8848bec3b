#include "checks/checks.hpp"

namespace cldoctor {
namespace {

struct Installed {
    std::string version;
    std::optional<bool> open;
};

Installed installed_driver(Inquiry& in) {
    const Modules& modules = in.host.modules;
    // A text does not tell whether the module is the open one.
    if (modules.nvidia_version.present())
        return {modules.nvidia_version.text, in.facts.paste ? std::nullopt : std::optional(modules.nvidia_open)};
    if (modules.on_disk.contains("nvidia") && in.consult(Section::module_files) &&
        !in.host.module_files.nvidia_version.empty()) {
        return {in.host.module_files.nvidia_version, in.host.module_files.nvidia_open};
    }
    return {version_of(in, "nvidia")};
}

void check_nvidia_branch(Inquiry& in) {
    for (const GpuView* gpu : in.suspects_for("nvidia")) {
        if (!gpu->kind.known_id || gpu->is_hearsay) continue;
        const Route& route = *gpu->route("nvidia");
        const Installed installed = installed_driver(in);
        if (installed.version.empty()) return;
        Message summary;
        if (installed.open == true && route.modules == "proprietary")
            summary = say("NVIDIA's open kernel modules do not support the {gpu}");
        if (installed.open == false && route.modules == "open")
            summary = say("The {gpu} works only with NVIDIA's open kernel modules");
        if (!version_within(installed.version, "", route.until))
            summary = say("NVIDIA's driver {version} no longer supports the {gpu}");
        // Our first branches are estimates, which a driver that has taken the card overrules.
        if (!version_within(installed.version, route.since, "") && gpu->facts->driver != "nvidia") {
            summary = say("NVIDIA's driver {version} is older than the {gpu}");
        }
        if (summary.empty()) continue;
        Finding finding{
            .id = FindingId::nvidia_wrong_branch,
            .subject = gpu->facts->id,
            .summary = summary.with({{"version", installed.version}, {"gpu", gpu->name}}),
            .evidence = {identity_of(*gpu),
                         say("It needs {driver}; installed is {version}.",
                             {{"driver", route.label.empty() ? say("branch {since} or later", {{"since", route.since}})
                                                             : prose(route.label)},
                              {"version", installed.version}})},
            .fix = replace_runtime(in, *gpu, plan_for(in, *gpu))};
        if (in.host.modules.nvidia_run_installer && !site_of(in).is_guest) {
            finding.fix->text =
                say("First remove the .run installation with \"sudo nvidia-uninstall\".") + finding.fix->text;
            finding.fix->actions.clear();
        }
        in.blame(*gpu, finding);
    }
}

}  // namespace

Check nvidia_branch_check() {
    return {.run = check_nvidia_branch,
            .question = say("Does NVIDIA's installed driver support the card?"),
            .needs = {Section::gpus, Section::modules},
            .needs_of_text = any_text};
}

}  // namespace cldoctor
