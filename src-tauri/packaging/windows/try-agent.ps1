# Plays a scene with the portable zip in dist, the real Claude Code and Windows Terminal. It types on
# the desktop, so it is for a runner. Run it from the root folder.
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
$version = '1.22.11141.0'
$agents = 'src-tauri\tests\agent-clis'

Expand-Archive (Resolve-Path dist\*_portable.zip) portable
gh release download "v$version" --repo microsoft/terminal --pattern "*_${version}_x64.zip" --output terminal.zip
Expand-Archive terminal.zip .
npm ci --prefix $agents --ignore-scripts

$env:PYTHONUTF8 = 1
python -B src-tauri\tests\real-agents\on_windows.py portable "terminal-$version\wt.exe" `
    "$agents\node_modules\@anthropic-ai\claude-code-win32-x64\claude.exe" trial
