# Installs the previous .msi, upgrades it to the one in dist while it runs, tries that, and removes it.
# It changes the machine, so it is for a runner. Run it from the root folder.
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
$folder = "$env:ProgramFiles\Deskpoke"

function Invoke-Installer($verb, $msi) {
    $installer = Start-Process msiexec "$verb `"$(Resolve-Path $msi)`" /qn /norestart /l*+ trial\msiexec.log" -PassThru
    # -Wait would also wait for an app that the installer starts.
    $installer.WaitForExit()
    if ($installer.ExitCode) { throw "msiexec $verb $msi exited with $($installer.ExitCode)" }
}

function Get-Programs { Get-FileHash "$folder\deskpoke.exe", "$folder\deskpoke-tray.exe" | ForEach-Object Hash }

# Before the first release, the workflow's own older.msi stands in.
if (gh release list --exclude-drafts --exclude-pre-releases --limit 1) {
    gh release download --pattern '*.msi' --output older\older.msi --clobber
}

New-Item -ItemType Directory -Force trial | Out-Null
Invoke-Installer /i older\older.msi
$older = Get-Programs
$app = Start-Process "$folder\deskpoke-tray.exe" '--hidden' -PassThru
# Windows restarts only a program that has run for a minute.
Start-Sleep 65

Invoke-Installer /i dist\*.msi
if (-not $app.HasExited -or $app.ExitCode) { throw 'the app did not end cleanly for the upgrade' }
if (Get-Programs | Where-Object { $_ -in $older }) { throw 'a program was not replaced' }
if ([Environment]::GetEnvironmentVariable('PATH', 'Machine') -notlike "*$folder*") { throw 'it is not on PATH' }
$menu = (New-Object -ComObject Shell.Application).NameSpace("$env:ProgramData\Microsoft\Windows\Start Menu\Programs")
$id = $menu.ParseName('Deskpoke.lnk').ExtendedProperty('System.AppUserModel.ID')
if ($id -ne 'dev.deskpoke.tray') { throw "the shortcut's app id is '$id'" }
& "$env:ProgramFiles\Git\bin\bash.exe" scripts/try-installed "$folder\deskpoke.exe" trial

Invoke-Installer /x dist\*.msi
if (Test-Path $folder) { throw 'files were left behind' }
