//! Systems that allow a part of the sandbox, or none of it.

use e2e::binary;

use super::stage::Stage;

#[test]
fn with_no_overlays_a_write_is_blocked_and_noted() {
    // The limit holds within this user namespace alone.
    let forbid = r#"echo 0 > /proc/sys/user/max_mnt_namespaces && exec "$@""#;
    let stage = Stage::new().under(&["unshare", "--map-root-user", "sh", "-c", forbid, "sh"]);

    let run = stage.sh(&[], r#"touch "$HOME/own"; ! touch made"#);
    run.assert_stderr_has("here/made; `--allow-write");
    assert!(!stage.path("here/made").exists());
}

#[test]
fn under_another_supervisor_no_app_is_started() {
    // The outer driver's filter takes the one listener that a process may have.
    let inner = format!("! '{}' look -- touch ../outside/ran", binary("llm-driver").display());
    let stage = Stage::new();

    let run = stage.sh(&["--allow-write", "../outside"], &inner);
    run.assert_stderr_has("another seccomp supervisor").assert_stderr_has("--no-sandbox");
    assert!(!stage.path("outside/ran").exists());
}
