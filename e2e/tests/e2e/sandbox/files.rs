//! Files outside stay as they are, and ordinary work on files succeeds in private.

use super::stage::{Stage, shell};

const TREE: &str = "mkdir -p drafts/old/locked full empty; echo one > drafts/first; echo two > drafts/old/locked/second
    echo three > full/third; ln -s first drafts/link; chmod 555 drafts/old/locked; touch -d 2001-02-03 drafts/first drafts/old";

/// Each name, mode, size and time of change within `folder`.
fn listing(stage: &Stage, folder: &str) -> String {
    shell("find . -printf '%p %m %s %C@\n' | sort", &stage.path(folder))
}

#[test]
fn no_call_changes_the_attributes_of_a_file_outside_by_any_name() {
    let stage = Stage::new().prepare("echo kept > ../outside/file; ln -s file ../outside/link");
    let before = listing(&stage, "outside");

    let script = r"
import fcntl
file, home = os.path.abspath('../outside/file'), os.environ['HOME']
os.symlink(file, home + '/link'); os.symlink(file, 'link'); os.symlink(os.path.dirname(file), home + '/folder')
opened = os.open(file, os.O_RDONLY)
for name in [file, home + '/link', 'link', home + '/folder/../outside/file', f'/proc/self/fd/{opened}', f'/dev/fd/{opened}', opened]:
    refused(errno.EACCES, lambda: os.chmod(name, 0o600))
    refused(errno.EACCES, lambda: os.chown(name, os.getuid(), -1))
    refused(errno.EACCES, lambda: os.utime(name))
    refused(errno.EACCES, lambda: os.setxattr(name, 'user.a', b'1'))
    refused(errno.EACCES, lambda: os.removexattr(name, 'user.a'))
for name in [file, '../outside/link', home + '/folder/']:
    refused(errno.EACCES, lambda: os.lchown(name, os.getuid(), -1))
    refused(errno.EACCES, lambda: os.utime(name, follow_symlinks=False))
    refused(errno.EACCES, lambda: os.setxattr(name, 'user.a', b'1', follow_symlinks=False))
refused(errno.EACCES, lambda: call(452, -100, b'link', 0o600, 0))  # fchmodat2
refused(errno.EACCES, lambda: call(466, -100, b'link', 0, b'user.a'))  # removexattrat
refused(errno.EACCES, lambda: fcntl.ioctl(opened, 0x40086602, bytes(8)))  # chattr
for number, arguments in [(132, [b'link', 0]), (235, [b'link', 0]), (261, [-100, b'link', 0])] * is_x86:
    refused(errno.EACCES, lambda: call(number, *arguments))  # utime, utimes, futimesat
os.lchown(home + '/link', os.getuid(), -1); os.remove(home + '/link')
";
    stage.python(&[], script).assert_stderr_has("outside/file; `--allow-write");
    assert_eq!(listing(&stage, "outside"), before);
}

#[test]
fn a_write_that_fails_by_itself_is_not_laid_to_the_sandbox() {
    let script = r"
refused(errno.ENOENT, lambda: os.open('../outside/missing', os.O_WRONLY))
refused(errno.EEXIST, lambda: os.mkdir('../outside'))
open(f'/proc/self/fd/{os.memfd_create(str())}', 'w').write('text')
";
    Stage::new().python(&[], script).assert_lacks("blocked");
}

#[test]
fn folders_are_renamed_and_moved_as_they_are_with_no_sandbox() {
    let script = r"
held, home = open('drafts/first', 'a'), os.environ['HOME']
refused(errno.ENOTEMPTY, lambda: os.rename('drafts', 'full'))
refused(errno.EINVAL, lambda: os.rename('drafts', 'drafts/old/within'))
os.rename('drafts', 'published')
assert not os.path.exists('drafts') and os.readlink('published/link') == 'first'
assert os.stat('published/old/locked').st_mode & 0o777 == 0o555
assert all(os.stat('published/' + name).st_mtime < 1e9 for name in ['first', 'old'])
held.write('more'); held.close()
assert open('published/first').read() == 'one\nmore'
call(316 if is_x86 else 276, -100, b'full', -100, b'published', 2)  # renameat2, to exchange
assert os.listdir('published') == ['third']
os.rename('full', home + '/moved'); os.rename(home + '/moved', 'empty')
assert open('empty/old/locked/second').read() == 'two\n'
open(home + '/new', 'w').write('saved'); os.replace(home + '/new', 'published/third')
assert open('published/third').read() == 'saved'
assert sorted(os.listdir()) == ['empty', 'published']
os.chmod('empty/old/locked', 0o755)
";
    for stage in [Stage::new().prepare(TREE), Stage::new().prepare(TREE).unprivileged()] {
        let before = listing(&stage, "here");
        stage.python(&[], script).assert_lacks("blocked");
        assert_eq!(listing(&stage, "here"), before);
        stage.python(&["--no-sandbox"], script);
    }
}

#[test]
fn a_real_file_is_not_moved_into_a_private_copy() {
    let stage = Stage::new().prepare("echo kept > ../outside/file");
    let script = "refused(errno.EXDEV, lambda: os.rename('../outside/file', 'file'))";
    stage.python(&["--allow-write", "../outside"], script).assert_stderr_has("an attempt to move");
    assert!(stage.path("outside/file").exists());

    let stage = Stage::new().prepare("mkdir -p parent/real; echo kept > parent/real/file");
    let script = "refused(errno.EXDEV, lambda: os.rename('parent', 'renamed'))";
    stage.python(&["--allow-write", "parent/real"], script).assert_stderr_has("an attempt to move");
    assert!(stage.path("here/parent/real/file").exists());
}

#[test]
fn a_user_can_change_the_files_of_a_second_group() {
    let stage =
        Stage::new().prepare("mkdir -p a/b c; echo one | tee a/b/file c/old > top").unprivileged();
    let before = listing(&stage, "here");

    let script = r#"cat a/b/file; echo two >> a/b/file; [ "$(cat a/b/file)" = "$(printf 'one\ntwo')" ]
        touch a/new top; rm c/old; rmdir c; [ "$(ls)" = "$(printf 'a\ntop')" ]"#;
    stage.sh(&[], script).assert_lacks("blocked");
    assert_eq!(listing(&stage, "here"), before);
}
