// The order in which the checks run. What an earlier check explains, later ones leave alone, and skip their trials. So
// a check comes after those whose faults would cause its symptom.
#include <array>

#include "checks/checks.hpp"
#include "generated/check_list.hpp"

namespace cldoctor {

#define CLDOCTOR_DECLARE_CHECK(name) Check name##_check();
CLDOCTOR_CHECKS(CLDOCTOR_DECLARE_CHECK)

namespace {

struct Listed {
    const char* name;
    Check (*make)();
};

// clang-format off
#define CHECK(name) Listed{#name, name##_check}
constexpr std::array check_order{
    // Whether the service or container can be examined at all.
    CHECK(entry), CHECK(cdi),
    // What stops every program, before any GPU is looked at.
    CHECK(cpu), CHECK(loader), CHECK(loader_versions), CHECK(layers), CHECK(drivers),
    // The hardware.
    CHECK(gpus), CHECK(bus), CHECK(gpu_switch),
    // The kernel driver.
    CHECK(nvidia_branch), CHECK(nouveau), CHECK(kernel_driver), CHECK(firmware), CHECK(pasted),
    // The device files, and the module behind them.
    CHECK(flatpak), CHECK(device_access), CHECK(process), CHECK(permissions), CHECK(nodes), CHECK(nvidia_version),
    CHECK(pasted_nodes),
    // The surroundings, and which loader programs get.
    CHECK(limits), CHECK(conda), CHECK(software_stack), CHECK(variables), CHECK(loader_shadow),
    // Registration and linking.
    CHECK(icd_files), CHECK(cache), CHECK(icd_libraries), CHECK(icd_placement), CHECK(registration), CHECK(conflicts),
    CHECK(duplicates),
    // A driver that loads, and waits for something.
    CHECK(nvidia_uvm), CHECK(refused_modules), CHECK(kernel_words), CHECK(opt_in), CHECK(vendor_runtime),
    // The method: watch the driver, look around, and vary.
    CHECK(refused_nodes), CHECK(shadowed_libraries), CHECK(environment), CHECK(missing_parts), CHECK(unit_settings),
    CHECK(stopgaps),
    // The knowledge: which runtime fits.
    CHECK(generation), CHECK(unsupported_devices), CHECK(known_problems), CHECK(runtime),
    // Devices that are listed.
    CHECK(validation), CHECK(clover), CHECK(empty_platforms), CHECK(logged_faults), CHECK(vitals),
    // Other programs than this one.
    CHECK(portability), CHECK(setting), CHECK(services), CHECK(switched_off),
    // What is left of the system's symptoms.
    CHECK(unexplained), CHECK(pasted_trials), CHECK(pasted_listing), CHECK(pasted_program), CHECK(pasted_rest),
    CHECK(outside),
    // The program of --app, --pid or run, and the tools of --dev.
    CHECK(app_reach), CHECK(app_linking), CHECK(app_libraries), CHECK(application), CHECK(development),
    CHECK(device_choice), CHECK(gpu_count),
    // What became of the program of run: first the causes that its calls alone would not show.
    CHECK(run_fork), CHECK(run_hurdles), CHECK(kernel_faults), CHECK(run_drivers), CHECK(run_builds),
    CHECK(run_mistakes), CHECK(run_calls), CHECK(run_outcome), CHECK(run_variables),
    // The rest of run --check.
    CHECK(kernel_results), CHECK(kernel_coverage),
    // What the package manager's history adds to all that.
    CHECK(updates),
};
// clang-format on

constexpr auto places_of_check(std::string_view name) {
    return std::count_if(check_order.begin(), check_order.end(), [&](const Listed& one) { return one.name == name; });
}
#define CLDOCTOR_REQUIRE_PLACE(name) static_assert(places_of_check(#name) == 1, #name " needs one place above.");
CLDOCTOR_CHECKS(CLDOCTOR_REQUIRE_PLACE)

}  // namespace

std::span<const Check> check_table() {
    static const std::vector<Check> table = each(check_order, [](const Listed& listed) {
        Check check = listed.make();
        check.name = replaced(listed.name, "_", "-");
        return check;
    });
    return table;
}

}  // namespace cldoctor
