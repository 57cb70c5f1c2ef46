//! Windows Terminal's tabs, through UI Automation. A tab is named after its active pane's title, and
//! nothing else ties it to a process.

use windows::Win32::Foundation::HWND;
use windows::Win32::System::Com::{CLSCTX_INPROC_SERVER, CoCreateInstance, CoIncrementMTAUsage};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::{
    CUIAutomation, IUIAutomation, IUIAutomationSelectionItemPattern, TreeScope_Descendants,
    UIA_ControlTypePropertyId, UIA_SelectionItemPatternId, UIA_TabItemControlTypeId,
};
use windows::core::Result;

pub const WINDOW_CLASS: &str = "CASCADIA_HOSTING_WINDOW_CLASS";

/// Selects the tab of `window` that has this title. False unless there is exactly one. Blocks.
pub fn select_tab(window: usize, title: &str) -> Result<bool> {
    // SAFETY: COM is started first, each interface keeps its object alive, and a stale handle is
    // an error.
    unsafe {
        CoIncrementMTAUsage()?;
        let automation: IUIAutomation =
            CoCreateInstance(&CUIAutomation, None, CLSCTX_INPROC_SERVER)?;
        let kind = VARIANT::from(UIA_TabItemControlTypeId.0);
        let is_tab = automation.CreatePropertyCondition(UIA_ControlTypePropertyId, &kind)?;
        let window = automation.ElementFromHandle(HWND(window as _))?;
        let tabs = window.FindAll(TreeScope_Descendants, &is_tab)?;
        let tabs = (0..tabs.Length()?).filter_map(|index| tabs.GetElement(index).ok());
        let named = tabs.filter(|tab| tab.CurrentName().is_ok_and(|name| name == title));
        let [tab] = &Vec::from_iter(named)[..] else { return Ok(false) };
        let tab: IUIAutomationSelectionItemPattern =
            tab.GetCurrentPatternAs(UIA_SelectionItemPatternId)?;
        // Selecting it again would move the keyboard from the terminal to the tab's header.
        if !tab.CurrentIsSelected()?.as_bool() {
            tab.Select()?;
        }
    }
    Ok(true)
}
