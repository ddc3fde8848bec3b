#include "advice/pasted_lines.hpp"
#include "checks/checks.hpp"

namespace cldoctor {
namespace {

Site flatpak_site(const Inquiry& in) { return site_of(in, AppSandbox{.kind = "Flatpak", .id = "APP"}); }

/// A Flatpak gets NVIDIA's libraries only from the extension of exactly the module's version.
void blame_flatpak_extension(Inquiry& in) {
    const std::string& version = in.host.modules.nvidia_version.text;
    const Strings& runtimes = in.facts.paste->flatpak_runtimes;
    const std::string wanted = "org.freedesktop.Platform.GL.nvidia-" + replaced(version, ".", "-");
    if (version.empty() || runtimes.empty() || has(runtimes, wanted)) return;
    in.report(Impact::programs,
              {.id = FindingId::flatpak_driver_missing,
               .subject = "flatpak",
               .summary = say("Flatpak lacks NVIDIA's libraries of version {version}", {{"version", version}}),
               .evidence = {say("Missing: {nodes}.", {{"nodes", wanted}})},
               .fix = as_a_guess(realise(in, flatpak_site(in), {{}, need::HostLibraries{}}))});
}

void blame_flatpaks_files(Inquiry& in) {
    const Strings& inside = in.facts.paste.value().inside;
    if (inside.empty() || in.survey.devices.empty() || in.book.find(&Claim::is_cause) != nullptr) return;
    const Node* hidden = first(in.host.nodes, [&](const Node& node) {
        return matches(node.path, {"/dev/kfd", "/dev/nvidia-uvm", "/dev/dri/*"}) && !has(inside, node.path);
    });
    if (!any(inside, [](const std::string& path) { return path.ends_with(".icd"); })) {
        in.report(Impact::programs, {.id = FindingId::app_sandboxed,
                                     .subject = "flatpak",
                                     .summary = say("The Flatpak has no OpenCL driver, and does not see the system's"),
                                     .fix = as_a_guess({say("Take a build that has no sandbox.")})});
    } else if (hidden != nullptr) {
        in.report(Impact::programs,
                  {.id = FindingId::device_node_missing,
                   .subject = "flatpak",
                   .summary = say("The Flatpak does not see {node}", {{"node", hidden->path}}),
                   .fix = as_a_guess(realise(in, flatpak_site(in), {{}, need::HostNodes{{hidden->path}}}))});
    }
}

/// snapd passes only NVIDIA's libraries in.
void blame_snaps_files(Inquiry& in) {
    const Paste& paste = in.facts.paste.value();
    const auto is_snaps_driver = [&](const std::string& path) {
        return is_under(path, "/snap") && !in.knowledge.runtime_of_library(path).empty();
    };
    if (!paste.found || !has(paste.mentions, "snap") || !has(paste.mentions, "missing") || in.survey.devices.empty() ||
        in.driver_of("nvidia") != nullptr || any(*paste.found, is_snaps_driver))
        return;
    in.report(Impact::programs,
              {.id = FindingId::app_sandboxed,
               .subject = "snap",
               .summary = say("No snap here has an OpenCL driver, and a confined one does not see the system's"),
               .fix = as_a_guess({say("Take a build that has no sandbox.")})});
}

void blame_services_groups(Inquiry& in) {
    const Paste& paste = in.facts.paste.value();
    const Node* closed = first(in.host.nodes, [&](const Node& node) {
        return matches(node.group, {"render", "video"}) && matches(node.mode, {"?[67][0-5]"}) &&
               !has(paste.service_groups, node.group);
    });
    if (paste.service_groups.empty() || closed == nullptr) return;
    in.report(Impact::programs,
              {.id = FindingId::device_permission,
               .subject = paste.service_user,
               .summary = say("The user {user} is not in the group {group}, which may open {node}",
                              {{"user", paste.service_user}, {"group", closed->group}, {"node", closed->path}}),
               .fix = as_a_guess({say("Add it to the group, and restart its service."),
                                  {run_as_root("usermod -aG", {closed->group, paste.service_user})}})});
}

/// Conda and Nix keep theirs where the search does not look.
void blame_development_files(Inquiry& in) {
    const Paste& paste = in.facts.paste.value();
    if (!paste.found || !has(paste.mentions, "building") || has(paste.mentions, "conda") || has(paste.mentions, "nix"))
        return;
    const auto require = [&](const std::string& name, const Strings& usual, FindingId id, const char* role) {
        const auto copies = those(*paste.found, [&](const std::string& path) { return path.ends_with("/" + name); });
        if (any(copies, [&](const std::string* path) { return matches(*path, usual); }) ||
            in.book.find([&](const Claim& claim) { return claim.finding.id == id; }) != nullptr)
            return;
        in.report(Impact::programs,
                  {.id = id,
                   .subject = name,
                   .summary = say("{name} is not where the compiler looks by itself", {{"name", name}}),
                   .evidence = each(copies, [](const std::string* path) { return text_says("Found: " + *path); }),
                   .fix = as_a_guess(install(in, role, usual_fix_for(in, id)))});
    };
    require("CL/cl.h", {"/usr/include/*", "/usr/local/include/*"}, FindingId::dev_headers_missing, "dev-headers");
    require("libOpenCL.so", {"/usr/lib/libO*", "/usr/lib64/libO*", "/usr/lib/*-linux-*/libO*", "/usr/local/lib/libO*"},
            FindingId::dev_link_missing, "dev-link");
}

/// Healthy drivers seek libraries in vain too, so only a part counts that the data knows, of a driver that lists
/// nothing.
void blame_sought_parts(Inquiry& in) {
    const Paste& paste = in.facts.paste.value();
    for (const std::string& name : paste.sought) {
        const Companion* part = companion_named(in, "", name);
        if (part == nullptr || in.driver_of(part->runtime) == nullptr || contains(name, "wsl") ||
            any(paste.loaded, [&](const std::string& path) { return companion_named(in, "", path) == part; }))
            continue;
        const Gpus gpus = in.suspects_for(part->runtime);
        if (gpus.empty()) continue;
        in.book.claim({{.id = FindingId::icd_dependency_missing,
                        .subject = file_name(name),
                        .summary = say("An OpenCL driver is installed, but cannot find {library}",
                                       {{"library", file_name(name)}}),
                        .fix = as_a_guess(part->advice.empty() ? install_library(in, file_name(name))
                                                               : Fix{prose(part->advice)})},
                       symptoms_of(gpus),
                       Impact::gpus,
                       Basis::likely});
    }
}

void blame_programs_loader(Inquiry& in) {
    const Paste& paste = in.facts.paste.value();
    const bool has_loader =
        any(paste.loaded, [](const std::string& path) { return matches(file_name(path), {"libOpenCL[.-]*"}); });
    if (!has_loader && has(paste.sought, "libOpenCL.so") && !has(paste.sought, "libOpenCL.so.1")) {
        const Saying& saying = in.knowledge.tables().saying.at("no-link");
        in.report(Impact::programs, {.id = FindingId::dev_link_missing,
                                     .subject = "no-link",
                                     .summary = prose(trim(saying.meaning, ".")),
                                     .evidence = {text_says("Sought: libOpenCL.so")},
                                     .fix = install(in, "dev-link", prose(saying.advice))});
    }
    const std::string* loader = own_loader_in(paste);
    if (loader == nullptr || in.survey.devices.empty() || !in.book.is_open(program_stopping) ||
        any(paste.loaded, [&](const std::string& path) { return !in.knowledge.runtime_of_library(path).empty(); }))
        return;
    in.report(
        Impact::programs,
        {.id = FindingId::loader_shadowed,
         .subject = *loader,
         .summary = say("The program gets a loader of its own, which loads none of the system's drivers"),
         .evidence = {text_says("Loaded: " + *loader)},
         .fix = as_a_guess({say("Point it at them."), set_variables({{"OCL_ICD_VENDORS", "/etc/OpenCL/vendors/"}})})});
}

void check_pasted_program(Inquiry& in) {
    if (!in.facts.paste) return;
    blame_sought_parts(in);
    blame_programs_loader(in);
    blame_flatpak_extension(in);
    blame_flatpaks_files(in);
    blame_snaps_files(in);
    blame_services_groups(in);
    blame_development_files(in);
}

}  // namespace

Check pasted_program_check() {
    return {.run = check_pasted_program,
            .question = say("With --from and pasted text: what does the program load, and what does its place lack?"),
            .needs_of_text = any_text};
}

}  // namespace cldoctor
