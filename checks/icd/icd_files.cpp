#include "checks/checks.hpp"

namespace cldoctor {
namespace {

Message summary_of(const Registration& icd) {
    switch (icd.defect) {
    case Defect::not_a_file:
        if (icd.file->kind == FileKind::pipe)
            return say("{file} is a pipe, on which ocl-icd makes programs wait for ever");
        return icd.file->kind == FileKind::dangling ? say("{file} is a link to a file that does not exist")
                                                    : say("{file} is not a regular file");
    case Defect::binary: return say("{file} is a library; it should be a text file that names one");
    case Defect::empty: return say("{file} names no library");
    case Defect::byte_order_mark:
        return say("{file} starts with a byte order mark, which the loader takes as part of the name");
    case Defect::carriage_return:
        return say("{file} has Windows line ends, which the loader takes as part of the name");
    case Defect::wrong_first_line:
        return say("{file} starts with a blank line or a comment, which the loader takes for the name");
    case Defect::extra_lines:
        return say("{file} has more than one line, and this loader takes all of them for the name");
    case Defect::shell_syntax: return say("{file} uses $HOME or ~, which the loader does not expand");
    case Defect::names_a_loader: return say("{file} names a loader in place of a driver");
    default: return say("{file} has spaces or quotes that the loader takes as part of the name");
    }
}

std::string made_visible(std::string text) {
    for (const auto& [unseen, escape] : {std::pair{"\r", "\\r"}, {"\n", "\\n"}, {"\t", "\\t"}, {"\uFEFF", "\\uFEFF"}}) {
        text = replaced(text, unseen, escape);
    }
    return text;
}

void report_malformed(Inquiry& in, const Registration& icd) {
    Finding finding{
        .id = icd.defect == Defect::names_a_loader ? FindingId::icd_library_invalid : FindingId::icd_malformed,
        .subject = icd.origin,
        .summary = summary_of(icd).with({{"file", file_name(icd.origin)}}),
        .evidence = {say("From {file}, the loader tries to load \"{name}\".",
                         {{"file", icd.origin}, {"name", made_visible(icd.as_read)}})}};
    if (icd.defect == Defect::not_a_file || icd.defect == Defect::binary)
        finding.evidence = {verbatim(join_present({icd.origin, icd.file->link_target}, " -> "))};
    if (in.facts.paste) {
        // On boards, the driver itself has the loader's name, and only its content would tell.
        if (icd.defect == Defect::names_a_loader &&
            (contains(icd.as_read, "/") || has(in.facts.paste->mentions, "mali")))
            return;
        finding.fix = {say("Write the file again, with the library's name alone on one line.")};
        return in.book.claim(driver_fault(in, finding, icd, {}));
    }
    const std::string library = icd.library.empty() ? unregistered_library_for(in, icd) : icd.library;
    const bool can_mend = !library.empty() && icd.defect != Defect::names_a_loader && icd.file != nullptr &&
                          library_on_path(in.host, library) != nullptr;
    const Trial trial = try_changes(in, can_mend ? rewrite_icd(in, icd, library) : Actions{disable_driver(in, icd)});
    finding.fix = fix_from(in,
                           can_mend ? say("Write the file again, with the library's name alone on one line.")
                                    : say("The file provides no driver: disable it."),
                           trial, trial.gained() ? Goal::gain : Goal::survive);
    if (can_mend || in.programs_die()) return in.book.claim(driver_fault(in, finding, icd, trial));
    in.report(Impact::defect, finding);
}

/// What opens the way to a folder's .icd files. Nothing where that way is rightly closed.
Actions opening_of(const IcdFolder& folder, const LoaderRules& rules) {
    const bool is_opencls = matches(lower(folder.closed_folder), {"*/opencl", "*/opencl/vendors"});
    // A variable can name any folder at all.
    if (!is_opencls &&
        (!has(rules.own_folders, folder.path) ||
         matches(without_token_numbers(folder.closed_folder), {"/root*", "/home/*", std::string(home_token) + "*"})))
        return {};
    Actions actions = open_way(folder.closed_folder, folder.path);
    actions.push_back(change_mode(folder.path, "go+rx"));
    // What closed the folder, such as umask 077, has usually closed its files too.
    actions.push_back(change_mode(folder.path, "go+r"));
    actions.back().words = {".icd"};
    return actions;
}

void report_unreadable(Inquiry& in, const std::string& path, const std::string& error, const Actions& opening,
                       const std::string& runtime) {
    Finding finding{
        .id = FindingId::icd_unreadable,
        .subject = path,
        .summary = say("This user may not read {path}, so the loader skips it", {{"path", path}}),
        .evidence = {say("Reading it fails: {error}.", {{"error", error}})},
        .fix =
            realise(in, {!opening.empty()
                             ? say("Make it readable for everyone, as it is meant to be.")
                             : say("That may be somebody's own folder: keep .icd files in one that everyone may read."),
                         need::Steps{opening}})};
    // What it names cannot be known. Its own name may tell; if not, it could be any driver whose library is here.
    Gpus gpus = runtime.empty() ? in.suspects() : in.suspects_for(runtime);
    std::erase_if(gpus, [&](const GpuView* gpu) {
        return !any(gpu->kind.family->routes, [&](const Route& route) {
            return in.driver_of(route.runtime) == nullptr && !libraries_of(in, route.runtime).empty();
        });
    });
    in.book.claim({finding, symptoms_of(gpus), Impact::cpu});
}

/// Programs that bring the Khronos loader or NVIDIA's along would not see this driver.
void note_extra_lines(Inquiry& in, const Registration& icd) {
    if (icd.file == nullptr || in.facts.paste || judge_icd(*icd.file, Dialect::khronos).defect == Defect::none) return;
    in.report(Impact::none,
              {.id = FindingId::icd_malformed,
               .subject = icd.origin,
               .summary = say("{file} has more than one line: this loader copes, but Khronos's and NVIDIA's skip it",
                              {{"file", file_name(icd.origin)}}),
               .fix = realise(in, {say("Write the file again, with the library's name alone on one line."),
                                   need::Steps{rewrite_icd(in, icd, icd.library)}})});
}

void check_icd_files(Inquiry& in) {
    for (const std::string& path : in.survey.rules.folders) {
        const IcdFolder* folder = folder_at(in.host, path);
        if (folder != nullptr && folder->state == State::unreadable && !folder->closed_folder.empty()) {
            report_unreadable(in, folder->closed_folder, folder->error, opening_of(*folder, in.survey.rules), "");
        }
    }
    for (const Registration& icd : in.survey.rules.registrations) {
        if (!icd.read) continue;
        if (icd.defect == Defect::none)
            note_extra_lines(in, icd);
        else if (icd.defect == Defect::unreadable)
            report_unreadable(in, icd.origin, icd.file->content.error, {change_mode(icd.origin, "644")},
                              runtime_by_file_name(in, icd));
        else
            report_malformed(in, icd);
    }
}

}  // namespace

Check icd_files_check() {
    return {.run = check_icd_files,
            .question = say("Can the loader read and understand each .icd file?"),
            .needs = {Section::registry},
            .needs_of_text = any_text};
}

}  // namespace cldoctor
