<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to the formatter; these rules cover what it cannot see. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="BeforeExecutionExclusionFileFilter">
    <property name="fileNamePattern" value="[/\\](src[/\\]test[/\\]resources|target[/\\]test-classes)[/\\]"/>
  </module>
  <module name="FileLength">
    <property name="max" value="600"/>
  </module>
  <module name="SuppressWarningsFilter"/>
  <module name="SuppressionSingleFilter">
    <property name="checks" value="MissingJavadoc.*"/>
    <property name="files" value="[/\\](src[/\\]test|tests[/\\]kit)[/\\]"/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="checks" value="MissingJavadocMethod"/>
    <property name="files" value="io[/\\]hintio[/\\](.*internal|cli|bench)[/\\]|examples[/\\]\w+\.java"/>
  </module>
  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyStatement"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="OneTopLevelClass"/>
    <module name="ModifierOrder"/>
    <module name="UpperEll"/>
    <module name="PackageName"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="MissingJavadocType"/>
    <module name="MissingJavadocMethod"/>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME"/>
    </module>
  </module>
</module>
