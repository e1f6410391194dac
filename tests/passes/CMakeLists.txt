# These choose their own targets and need no driver, so one run serves both forms.
add_catch_program(passes)
add_test(NAME passes COMMAND test_passes)
