<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="rules" tests="3" failures="0" errors="0">
    <testcase classname="rules" name="fees" time="0.003"/>
    <testcase classname="rules" name="formats" time="0.007"/>
    <testcase classname="rules" name="write" time="0.007"/>
  </testsuite>
</testsuites>
