// Runs the scenario that its argument names.
int run_scenario(const char* name);

int main(int count, char** arguments) { return count == 2 ? run_scenario(arguments[1]) : 2; }
