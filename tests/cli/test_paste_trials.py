"""--from on the output of the question's trials: what counts as proof, and what does not."""

from support import Case

DRIVER = "OCL_ICD_VENDORS=/etc/OpenCL/vendors/%s.icd"
NO_DRIVER = "OCL_ICD_VENDORS=/tmp/tmp.x"
LIBRARIES = "LD_PRELOAD=/usr/$LIB/libOpenCL.so.1"


def trial(what, setting, status, devices=0):
    return f"Trial of {what}: {setting}\n" + " `-- Device #0: gfx1030\n" * devices + f"Ended: {status}\n"


def series(what, status, *varied, again=None):
    runs = [("AS=usual", status), *varied, ("AS=usual", status if again is None else again)]
    return "".join(trial(what, *run) for run in runs) + "Shown: variables\n"


class Trials(Case):
    def primary(self, text):
        return self.report("--from", "-", stdin="My RX 6600\n" + text)["primary"]

    def test_a_fault_that_comes_and_goes_proves_nothing(self):
        self.assertEqual(self.primary(series("program", 139, ("HOME=/tmp/x", 0))), "app-setting")
        self.assertIsNone(self.primary(series("program", 139, ("HOME=/tmp/x", 0), again=0)))
        self.assertIsNone(self.primary(series("program", 139, ("HOME=/tmp/x", 0), ("HSA_ENABLE_SDMA=0", 0))))

    def test_a_run_that_was_stopped_is_no_cure(self):
        for status in (124, 137, 143):
            self.assertIsNone(self.primary(series("program", 139, ("HOME=/tmp/x", status))))

    def test_a_library_is_blamed_only_if_another_copy_is_shown(self):
        runs = series("program", 139, (LIBRARIES, 0)) + "Shown: libraries\n"
        self.assertIsNone(self.primary("Loaded: /lib/x86_64-linux-gnu/libstdc++.so.6\n" + runs))
        self.assertEqual(self.primary("Loaded: /opt/app/libstdc++.so.6\n" + runs), "library-shadowed")

    def test_drivers_that_each_do_as_none_does_are_not_at_odds(self):
        alone = ((DRIVER % "a", 0), (DRIVER % "b", 0))
        self.assertIsNone(self.primary(series("program", 139, (NO_DRIVER, 0), *alone)))
        self.assertEqual(self.primary(series("program", 139, (NO_DRIVER, 1), *alone)), "driver-conflict")

    def test_a_mask_that_chooses_some_gpus_is_not_blamed(self):
        for value, primary in (("0", None), ("", "env-hides-devices")):
            self.assertEqual(self.primary(f"ROCR_VISIBLE_DEVICES={value}\n" + series("clinfo", 0, ("-i", 0, 1))), primary)

    def test_only_a_setting_from_the_data_is_taken(self):
        self.assertEqual(self.primary(series("clinfo", 0, ("RUSTICL_ENABLE=radeonsi", 0, 1))), "rusticl-not-enabled")
        self.assertIsNone(self.primary(series("clinfo", 0, ("RUSTICL_ENABLE=evil", 0, 1))))

    def test_a_known_problems_variables_are_tried_together(self):
        post = "Intel's compute runtime finds no GPU\n"
        self.assertIn('"NEOReadDebugKeys=1 OverrideGpuAddressSpace=48"', self.report("--from", "-", stdin=post)["paste"]["ask_for"])
        report = self.report("--from", "-", stdin=post + series("clinfo", 0, ("NEOReadDebugKeys=1", 0, 1)))
        self.assertEqual(report["primary"], "known-problem")
        self.assertIn("export OverrideGpuAddressSpace=48", report["findings"][0]["fix"]["commands"])

    def test_a_trial_that_has_lost_its_end_does_not_take_the_next_ones(self):
        text = series("program", 1, ("RUSTICL_ENABLE=radeonsi", 7), (NO_DRIVER, 0))
        self.assertIsNone(self.primary(text.replace("Ended: 7\n", "")))

    def test_a_later_listing_outdates_the_trials(self):
        text = series("clinfo", 139, (NO_DRIVER, 0), (DRIVER % "mesa", 139))
        self.assertEqual(self.primary(text), "driver-crash")
        self.assertIsNone(self.primary(text + "Platform #0: AMD\n `-- Device #0: gfx1032\n"))

    def test_the_programs_words_stay_out_of_the_answer_and_it_gets_no_terminal(self):
        shown = "OpenCL works\nShown: system cpu gpus modules nodes drivers packages files variables faults log loading nvidia libraries devices"
        question = self.report("--from", "-", stdin=shown)["paste"]["ask_for"]
        program = self.write("program.sh", "printf 'a\\0b\\n'; read -r _ _ _ _ _ _ terminal _ </proc/$$/stat; echo error: terminal $terminal; exit 3")
        answer = self.execute("sh", "-c", f"{question} TOKEN=s3cret sh {program}").stdout
        self.assertNotIn("s3cret", answer)
        self.assertEqual(answer.count("error: terminal 0\nEnded: 3"), answer.count("Trial of program"))
        self.assertGreater(answer.count("Trial of program"), 5)
