#include "checks/checks.hpp"

namespace cldoctor {
namespace {

void check_mixed_installation(Inquiry& in) {
    if (!in.host.modules.nvidia_run_installer || site_of(in).is_guest) return;
    const Strings packages = each(packages_of(in, "nvidia").or_empty(), &Package::name);
    if (packages.empty()) return;
    // While the card works, the mixture is only a risk for the next upgrade.
    const bool works = any(in.survey.devices, [](const DeviceView& device) {
        return device.runtime == "nvidia" && device.proof() == Proof::passed;
    });
    in.report(
        works || !in.survey.probed() ? Impact::none : Impact::defect,
        {.id = FindingId::nvidia_mixed_install,
         .subject = "nvidia-uninstall",
         .summary = say("NVIDIA's driver is installed both by its .run installer and by packages"),
         .evidence = {say("The installer has left its records, and these packages are installed: {packages}.",
                          {{"packages", join(packages)}})},
         .fix = Fix{say("They overwrite each other's files. From a text console, run \"sudo nvidia-uninstall\", then "
                        "reinstall the NVIDIA packages before you restart.")}});
}

void check_default_platform(Inquiry& in) {
    const std::string* value = in.variable("OCL_ICD_DEFAULT_PLATFORM");
    if (value == nullptr || in.survey.rules.dialect != Dialect::ocl_icd || in.survey.devices.empty() ||
        !in.survey.programs_finish())
        return;
    const std::size_t count = in.survey.ordinary->seen.platforms.size();
    if (count == 0 || number_in(*value).value_or(count) < count) return;
    in.report(Impact::defect,
              {.id = FindingId::env_hides_devices,
               .subject = "OCL_ICD_DEFAULT_PLATFORM",
               .summary = say("The variable OCL_ICD_DEFAULT_PLATFORM breaks programs that do not choose a platform"),
               .evidence = {say("It is \"{value}\", but platforms are numbered from 0 to {last}.",
                                {{"value", *value}, {"last", count - 1}})},
               .fix = fix_from(in, say("Unset it."), try_changes(in, {unset_variable("OCL_ICD_DEFAULT_PLATFORM")}),
                               Goal::survive)});
}

void check_setting(Inquiry& in) {
    const System& system = in.host.system;
    if (system.sudo && !in.host.process && in.facts.viewpoint != Viewpoint::enclosure) {
        in.book.claim(
            {.finding = {.id = FindingId::run_with_sudo,
                         .subject = "sudo",
                         .summary = say(
                             "sudo hides problems with permissions and variables: run cldoctor again without sudo")},
             .by = {.scope = Scope::access}});
    }
    const bool may_be_nvidias = in.facts.paste ? in.survey.gpus.empty() && !has(in.facts.paste->mentions, "amd-runtime")
                                               : !in.survey.any_gpu_works() || in.driver_of("nvidia") != nullptr;
    if (site_of(in).is_under_windows && may_be_nvidias) {
        in.report(
            Impact::none,
            {.id = FindingId::gpu_unsupported,
             .subject = "WSL2",
             .summary =
                 say("Under WSL2, NVIDIA cards offer CUDA but no OpenCL; Intel GPUs work with Intel's compute runtime"),
             .evidence = {
                 say("WSL2 hides which GPU the machine has. A Linux kernel driver must not be installed here.")}});
    }
    check_mixed_installation(in);
    check_default_platform(in);
}

}  // namespace

Check setting_check() {
    return {.run = check_setting,
            .question = say("Does the setting mislead: sudo, WSL2, a GPU switched off, a mixed installation?"),
            .needs = {Section::system},
            .needs_of_text = any_text};
}

}  // namespace cldoctor
