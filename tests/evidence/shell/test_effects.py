import pytest

from realitycheck.evidence.shell import may_edit, steps

EDITS = r"""
sed -i s/a/b/ app.py
sed -Ei.bak s/a/b/ app.py
perl -pi -e s/a/b/ app.py
echo x >> app.py
> app.py
ls | tee files.md
mv a.py b.py
cp /tmp/a.py a.py
rm -rf src
git -C web checkout -- a.py
git stash
git reset --hard
git apply fix.patch
patch -p1 < fix.patch
uv run ruff check --fix
ruff format .
black .
cargo fmt
gofmt -w .
pnpm prettier --write src
npm run lint:fix
make fmt
./gradlew spotlessApply
npx jest -u
find . -name '*.py' -exec sed -i s/a/b/ {} +
git ls-files | xargs rm
python -c "open('a.py', 'w').write('x')"
node -e "fs.writeFileSync('a.js', '')"
"""
LOOKS = r"""
tail -5 app.py
grep -i format app.py
sed -n 1,5p app.py
echo fix
ls > /tmp/files
ls > run.log
ls | tee out.log
cp a.py /tmp/a.py
rm -rf __pycache__ /tmp/scratch
git add -A && git commit -m fix && git status && git diff
git stash list
git checkout -b fix
git restore --staged a.py
git reset HEAD a.py
ruff format --check .
cargo fmt -- --check
npm run format:check
pytest fix
pytest tests/test_format.py
perl -Ilib t/a.t
python -c "print(open('a.py').read())"
"""


@pytest.mark.parametrize("command", EDITS.strip().splitlines())
def test_steps_that_may_edit(command):
    assert any(map(may_edit, steps(command)))


@pytest.mark.parametrize("command", LOOKS.strip().splitlines())
def test_steps_that_leave_the_project_alone(command):
    assert steps(command)
    assert not any(map(may_edit, steps(command)))
