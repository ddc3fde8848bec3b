#include "checks/checks.hpp"

namespace cldoctor {
namespace {

Fix bring_together(Inquiry& in, const std::string& loaded, const std::string& library, Messages& evidence) {
    if (site_of(in).is_guest) return realise(in, {{}, need::MatchingLibraries{}});
    in.consult(Section::module_files);
    const std::string& on_disk = in.host.module_files.nvidia_version;
    if (!on_disk.empty()) evidence.push_back(say("The module on disk is {version}.", {{"version", on_disk}}));
    if (on_disk == library) {
        return {
            say("Restart the machine: the driver was upgraded while it was running. If the old module is still there "
                "afterwards, the initramfs (the small system that starts Linux) holds a copy and must be rebuilt.")};
    }
    if (on_disk.empty())
        return {say("Restart the machine. If that does not help, install the same version of NVIDIA's kernel module "
                    "and libraries.")};
    append(evidence, verbatim_lines(first_lines(in.host.module_files.dkms_errors.text, 3)));
    if (in.host.modules.nvidia_run_installer) {
        evidence.push_back(say("NVIDIA's .run installer has been used here."));
        return {say("A restart will not cure this. Remove the .run installation with \"sudo nvidia-uninstall\", then "
                    "reinstall the distribution's NVIDIA packages.")};
    }
    return {say("A restart will not fix this: the upgrade is only half done. Update the system until all NVIDIA "
                "packages have the same version ({loaded} or {library}) and the module builds. Then restart.",
                {{"loaded", loaded}, {"library", library}})};
}

void check_nvidia_version(Inquiry& in) {
    const std::string& loaded = in.host.modules.nvidia_version.text;
    const Gpus gpus = in.suspects_for("nvidia");
    if (gpus.empty() || loaded.empty() || (in.facts.paste && !in.survey.probed())) return;
    const std::string version = version_of(in, "nvidia");
    if (version.empty() || version == loaded) return;
    Finding finding{.id = FindingId::nvidia_version_mismatch,
                    .subject = gpus.front()->facts->id,
                    .summary = say("NVIDIA driver version mismatch: its kernel module and its libraries differ"),
                    .evidence = {say("The loaded module is {loaded}, but libnvidia-opencl is {library}.",
                                     {{"loaded", loaded}, {"library", version}})}};
    const Library* found = in.driver_of("nvidia") != nullptr ? in.driver_of("nvidia")->target : nullptr;
    const auto libraries = libraries_of(in, "nvidia");
    const auto* right = first(libraries, [&](const Library* file) {
        return file->reach != Reach::none && file->real_path.ends_with(loaded);
    });
    if (found != nullptr && right != nullptr && found->reach == Reach::variable) {
        finding.evidence.push_back(
            say("{wrong} hides {right}.", {{"wrong", found->real_path}, {"right", (*right)->real_path}}));
        finding.fix = fix_from(in, say("Take the old driver's folder off the library path."),
                               try_changes(in, unshadow(in, *found, **right)));
    } else {
        finding.fix = bring_together(in, loaded, version, finding.evidence);
    }
    if (const auto log = kernel_lines(in, {"*API mismatch*"}); log.present())
        append(finding.evidence, quoted_log(in, log));
    in.book.claim({finding, symptoms_of(gpus), Impact::gpus});
}

}  // namespace

Check nvidia_version_check() {
    return {.run = check_nvidia_version,
            .question = say("Are NVIDIA's module and libraries of one version?"),
            .needs = {Section::modules, Section::libraries},
            .needs_of_text = any_text};
}

}  // namespace cldoctor
