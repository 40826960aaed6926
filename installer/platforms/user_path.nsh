; Puts $INSTDIR on the user's PATH, or takes it off, and keeps every other entry as it is.
; NSIS's own strings end at 1,024 characters and would cut a long PATH short, so the text stays in a buffer.

!include LogicLib.nsh
!include WinMessages.nsh

; The first number is HKEY_CURRENT_USER.
!define PATH_VALUE 'p -2147483647, w "Environment", w "Path"'
!define TEXT_UNEXPANDED 0x10000006
!define EXPANDABLE_TEXT 2
!define NOT_FOUND 2

!macro PutOnPath WANTED
  ; $0 holds ";PATH;", so that every entry lies between semicolons, and $1 points past the first.
  System::Alloc 140000
  Pop $0
  System::Call 'kernel32::lstrcpyW(p r0, w ";")'
  IntPtrOp $1 $0 + 2
  System::Call 'advapi32::RegGetValueW(${PATH_VALUE}, i ${TEXT_UNEXPANDED}, p 0, p r1, *i 131072) i .r2'
  ${If} $2 = 0
  ${OrIf} $2 = ${NOT_FOUND}
    System::Call 'kernel32::lstrlenW(p r1) i .r2'
    ${If} $2 > 0
      System::Call 'kernel32::lstrcatW(p r0, w ";")'
    ${EndIf}

    StrCpy $5 ";$INSTDIR;"
    System::Call 'shlwapi::StrStrIW(p r0, w r5) p .r3'
    ${If} $3 P<> 0
      StrLen $2 ";$INSTDIR"
      IntOp $2 $2 * 2
      IntPtrOp $4 $3 + $2
      System::Call 'kernel32::lstrlenW(p r4) i .r2'
      IntOp $2 $2 + 1
      IntOp $2 $2 * 2
      System::Call 'ntdll::RtlMoveMemory(p r3, p r4, p r2)'
    ${EndIf}
    !if ${WANTED} == yes
      StrCpy $5 "$INSTDIR;"
      System::Call 'kernel32::lstrcatW(p r0, w r5)'
    !endif

    ; The last semicolon becomes the end of the text.
    System::Call 'kernel32::lstrlenW(p r1) i .r2'
    IntOp $2 $2 * 2
    IntPtrOp $4 $0 + $2
    System::Call '*$4(&i2 0)'
    System::Call 'advapi32::RegSetKeyValueW(${PATH_VALUE}, i ${EXPANDABLE_TEXT}, p r1, i r2)'
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=5000
  ${EndIf}
  System::Free $0
!macroend
