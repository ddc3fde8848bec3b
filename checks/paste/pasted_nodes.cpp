#include "advice/pasted_lines.hpp"
#include "checks/checks.hpp"

namespace cldoctor {
namespace {

Finding absent_node(Inquiry& in, const GpuView* gpu, const std::string& node) {
    Finding finding{.id = FindingId::device_node_missing,
                    .subject = gpu != nullptr ? gpu->facts->id : node,
                    .summary = say("A device file (in /dev) for the {gpu} is missing",
                                   {{"gpu", gpu != nullptr ? gpu->name : "GPU"}}),
                    .evidence = {say("Missing: {nodes}.", {{"nodes", node}})}};
    if (node != "/dev/dri") {
        finding.id = FindingId::nvidia_uvm_missing;
        finding.fix = usual_guess(in, finding.id);
    } else {
        finding.fix = as_a_guess(site_of(in).is_guest
                                     ? realise(in, {{}, need::HostNodes{{node}}})
                                     : Fix{say("In a container, pass it in with --device /dev/dri. On a host, the "
                                               "GPU's kernel driver has not started.")});
    }
    return finding;
}

void check_pasted_nodes(Inquiry& in) {
    if (!in.facts.paste || !in.survey.probed() || site_of(in).is_under_windows) return;
    const Paste& paste = in.facts.paste.value();
    const std::string& uvm = in.knowledge.runtime("nvidia").compute_node;
    const bool lacks_uvm = in.host.has_read(Section::nodes) && in.driver_of("nvidia") != nullptr &&
                           !has(each(in.host.nodes, &Node::path), uvm);
    const bool lacks_dri = has(paste.absent, "/dev/dri");
    for (const GpuView* gpu : in.suspects()) {
        if (gpu->route("nvidia") != nullptr ? lacks_uvm && gpu->facts->driver == "nvidia" : lacks_dri)
            in.blame(*gpu, absent_node(in, gpu, gpu->route("nvidia") != nullptr ? uvm : "/dev/dri"));
    }
    // In a container, the text need not show a GPU for that.
    if (lacks_dri && in.survey.gpus.empty() && site_of(in).is_guest && in.host.nodes.empty() &&
        !has(paste.mentions, "nvidia") && in.outage())
        in.book.claim({absent_node(in, nullptr, "/dev/dri"), {}, Impact::gpus});
}

}  // namespace

Check pasted_nodes_check() {
    return {.run = check_pasted_nodes,
            .question = say("With --from and pasted text: does it show that a GPU's device file is not there?"),
            .needs_of_text = any_text};
}

}  // namespace cldoctor
