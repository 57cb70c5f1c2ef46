//! The short names that Windows keeps beside long ones, such as `PROGRA~1`.

/// The path with each short name that there is. `None` for a missing file, and on other systems.
pub fn of(path: &str) -> Option<String> {
    #[cfg(windows)]
    {
        use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

        let (long, mut short) = (widestring::U16CString::from_str(path).ok()?, [0; 1024]);
        // SAFETY: the path ends in a zero, and the call writes at most the given number of units.
        let length =
            unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
        String::from_utf16(short.get(..length as usize).filter(|it| !it.is_empty())?).ok()
    }
    #[cfg(not(windows))]
    {
        let _ = path;
        None
    }
}
