#include "actions/kernel.hpp"

#include "actions/files.hpp"

namespace cldoctor {

Action at_next_start(Action action) {
    action.risk = Risk::display;
    action.sequel = TakesEffect::restart;
    return action;
}

Action load_module(const std::string& module) {
    Action action = run_as_root("modprobe", {module});
    action.risk = Risk::display;
    return action;
}

Actions reload_module(const std::string& module) {
    return {run_as_root("modprobe -r", {module}), run_as_root("modprobe", {module})};
}

Action blacklist_module(const std::string& module) {
    return at_next_start(write_lines("/etc/modprobe.d/cldoctor-" + module + ".conf", {"blacklist " + module}));
}

Action set_module_options(const std::string& line) {
    return at_next_start(
        write_lines("/etc/modprobe.d/cldoctor-" + before(after(line, " "), " ") + "-options.conf", {line}));
}

Actions drop_boot_word(const Inquiry& in, const std::string& word) {
    const Modules& modules = in.host.modules;
    // A list also names modules that must stay off.
    if (matches(word, {"*[!A-Za-z0-9_.=-]*"})) return {};
    if (const std::string& command = in.catalog.packaging.layered_removal; in.catalog.image)
        return command.empty() ? Actions() : Actions{at_next_start(run_as_root(command, {word})), {}};
    for (const auto& [tool, command] : {std::pair{"grubby", "grubby --update-kernel=ALL --remove-args"},
                                        {"kernelstub", "kernelstub --delete-options"}}) {
        if (has(modules.boot_tools, tool)) return {at_next_start(run_as_root(command, {word})), {}};
    }
    // BusyBox's sed would put a file in the place of a link.
    if (has(in.host.system.tools_lacking, "sed")) return {};
    Actions edits;
    for (const BootWord* place : those(modules.boot_words, [&](const BootWord& one) { return one.word == word; })) {
        const std::string script = filled("{line}s/{word}//", {{"line", place->line}, {"word", word}});
        edits.push_back(run_as_root("sed -i --follow-symlinks", {script, place->file}));
    }
    for (const std::string command :
         {"update-grub", "grub-mkconfig -o /boot/grub/grub.cfg", "grub2-mkconfig -o /boot/grub2/grub.cfg"}) {
        if (edits.empty() || !has(modules.boot_tools, before(command, " "))) continue;
        append(edits, {at_next_start(refresh_with(command)), {}});
        return edits;
    }
    return {};
}

Actions rebuild_initramfs(const Inquiry& in) {
    const Packaging& packaging = in.catalog.packaging;
    const Strings& installed = in.host.modules.initramfs_tools;
    std::string command = packaging.initramfs;
    if (!installed.empty() && has(packaging.initramfs_tools, command)) {
        const std::string* usable =
            first(packaging.initramfs_tools, [&](const std::string& one) { return has(installed, before(one, " ")); });
        command = usable != nullptr ? *usable : "";
    }
    return command.empty() ? Actions() : Actions{at_next_start(refresh_with(command))};
}

}  // namespace cldoctor
