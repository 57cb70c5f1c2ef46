// Stands in for ssh.exe, since Wine passes no pipe to a program of this machine. It joins its stdin
// and stdout to the loopback port in its first argument, and exits with the code in C:\exit-OWN_PORT.
#include <stdio.h>
#include <winsock2.h>

static SOCKET far_end;

static DWORD WINAPI send_input(void *unused) {
    char bytes[1 << 16];
    DWORD length;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &length, NULL)) {
        send(far_end, bytes, length, 0);
    }
    return shutdown(far_end, SD_SEND);
}

int main(int count, char **arguments) {
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    struct sockaddr_in address = {AF_INET, htons(atoi(arguments[1]))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    far_end = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(far_end, (struct sockaddr *)&address, sizeof address)) return 255;
    getsockname(far_end, (struct sockaddr *)&address, &(int){sizeof address});
    CreateThread(NULL, 0, send_input, NULL, 0, NULL);

    char bytes[4096];
    for (int length; (length = recv(far_end, bytes, sizeof bytes, 0)) > 0;) {
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, length, &(DWORD){0}, NULL);
    }
    int code = 255;
    sprintf(bytes, "C:\\exit-%d", ntohs(address.sin_port));
    FILE *file = fopen(bytes, "r");
    if (file) fscanf(file, "%d", &code);
    return code;
}
