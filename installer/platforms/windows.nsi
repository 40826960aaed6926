; Installs the folder build for the current user, so it needs no administrator.
; freeze.py defines VERSION, FOLDER (the folder build), ICON and OUT.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!define NAME "Fold Studio"
!define WINDOW "$INSTDIR\foldstudio-window.exe"
; Its folder is on the PATH, so it needs a name of its own.
!define UNINSTALLER "$INSTDIR\foldstudio-uninstall.exe"
!define FILE_TYPE "FoldStudio.Project"
!define CLASSES "Software\Classes"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\FoldStudio"

Name "${NAME}"
OutFile "${OUT}"
; There is no page to choose another folder, so the folders that get removed are always our own.
InstallDir "$LOCALAPPDATA\Programs\${NAME}"

!include LogicLib.nsh
!include MUI2.nsh
!include Integration.nsh
!include user_path.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be deleted, which is found out here before its libraries are touched.
!macro RemoveApplication
  ClearErrors
  Delete "${WINDOW}"
  Delete "$INSTDIR\foldstudio.exe"
  ${If} ${Errors}
    MessageBox MB_OK|MB_ICONSTOP "${NAME} is running. Close it and try again." /SD IDOK
    Abort
  ${EndIf}
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  !insertmacro RemoveApplication
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  Delete "$INSTDIR\uninstall.exe" ; As release 1.0.0 named it.
  WriteUninstaller "${UNINSTALLER}"
  !insertmacro PutOnPath yes
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.foldstudio" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "${NAME} project"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" "%1"'
  ${NotifyShell_AssocChanged}

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "${NAME}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"${UNINSTALLER}"'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveApplication
  !insertmacro PutOnPath no
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey HKCU "${CLASSES}\.foldstudio"
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${UNINSTALL}"
  ${NotifyShell_AssocChanged}
SectionEnd
