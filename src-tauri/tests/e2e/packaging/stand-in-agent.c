// Stands in for an agent. Its last argument names a file, in which it waits for an order: a word, a
// space and a text. It deletes the file once it has carried that out.
#include <stdio.h>
#include <windows.h>

// As Node.js starts a program: with a console of its own that has no window.
static void run_hidden(char *line) {
    STARTUPINFOA start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    if (!CreateProcessA(NULL, line, NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, NULL, &start, &child)) exit(1);
    WaitForSingleObject(child.hProcess, INFINITE);
}

// As Windows does when a terminal is closed.
static void end_others_on_console(void) {
    DWORD ids[16], count = GetConsoleProcessList(ids, 16);
    for (DWORD index = 0; index < count; index++) {
        if (ids[index] == GetCurrentProcessId()) continue;
        TerminateProcess(OpenProcess(PROCESS_TERMINATE, FALSE, ids[index]), 1);
    }
}

int main(int count, char **arguments) {
    const char *orders = arguments[count - 1];
    FILE *log = NULL;
    for (;; Sleep(20)) {
        FILE *file = fopen(orders, "rb");
        if (!file) continue;
        char word[16] = "", text[4096] = "";
        fscanf(file, "%15s %4095[^\n]", word, text);
        fclose(file);

        if (!strcmp(word, "id")) file = fopen(text, "wb"), fprintf(file, "%lu", GetCurrentProcessId()), fclose(file);
        if (!strcmp(word, "open")) log = fopen(text, "ab");
        if (!strcmp(word, "append")) fprintf(log, "%s\n", text), fflush(log);
        if (!strcmp(word, "title")) SetConsoleTitleA(text);
        if (!strcmp(word, "run")) run_hidden(text);
        if (!strcmp(word, "detach")) FreeConsole();
        if (!strcmp(word, "close")) end_others_on_console();
        remove(orders);
        if (!strcmp(word, "close") || !strcmp(word, "crash")) return 3;
    }
}
