appId: app.artkiln
productName: Artkiln
icon: .cache/icon.png
directories:
  output: dist/packages
beforePack: .ci/before-pack.mjs
# All native modules ship Node-API builds, which Electron loads as they are.
npmRebuild: false
electronLanguages: [en-US, en]

files:
  # Each system's list repeats this: one that only leaves things out would begin from the whole checkout.
  - &bundles dist/{node,preload,renderer}/**
  - '!**/node_modules/better-sqlite3/{deps,src}/**'
  - '!**/node_modules/sharp/{install,lib,src}/**'
  - '!**/node_modules/@parcel/watcher/{src,scripts}/**'
  - '!**/node_modules/{node-addon-api,@emnapi,tslib}/**'
  - '!**/*.d.{cts,mts}'
# Outside the archive, where a user can read them.
extraResources:
  - { from: dist/node/THIRD-PARTY-LICENSES.md, to: licenses/app.md }
  - { from: dist/renderer/THIRD-PARTY-LICENSES.md, to: licenses/window.md }
asarUnpack:
  - '**/node_modules/@img/sharp-*/**'
  - '**/*.node'

electronFuses:
  # Workers and the artkiln command are this runtime, run as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse breaks the signature, without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

# Each system is named outright, because ${platform} is the build host's, not the target's.
win:
  files:
    - *bundles
    - '!**/node_modules/better-sqlite3/prebuilds/!(win32-${arch}).node'
    - '!**/node_modules/@img/sharp-!(win32-${arch}|libvips-win32-${arch})/**'
    - '!**/node_modules/@parcel/watcher-!(win32-${arch})/**'
  target: nsis
  extraResources:
    - { from: electron/cli/launchers/artkiln.cmd, to: bin/artkiln.cmd }
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true

mac:
  files:
    - *bundles
    - '!**/node_modules/better-sqlite3/prebuilds/!(darwin-${arch}).node'
    - '!**/node_modules/@img/sharp-!(darwin-${arch}|libvips-darwin-${arch})/**'
    - '!**/node_modules/@parcel/watcher-!(darwin-${arch})/**'
  category: public.app-category.graphics-design
  target:
    - { target: dmg, arch: [arm64, x64] }
  extraResources: &shell-launcher
    - { from: electron/cli/launchers/artkiln, to: bin/artkiln }
  # Lets files and folders be dropped on the Dock icon, without becoming their default app.
  extendInfo:
    CFBundleDocumentTypes:
      - { CFBundleTypeRole: Viewer, LSHandlerRank: None, LSItemContentTypes: [public.image, public.folder] }

linux:
  files:
    - *bundles
    - '!**/node_modules/better-sqlite3/prebuilds/!(linux-${arch}).node'
    - '!**/node_modules/@img/sharp-!(linux-${arch}|libvips-linux-${arch})/**'
    - '!**/node_modules/@parcel/watcher-!(linux-${arch}-glibc)/**'
  target: AppImage
  category: Graphics
  executableName: artkiln
  extraResources: *shell-launcher
