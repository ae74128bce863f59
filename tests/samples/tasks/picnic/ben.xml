<utility_space>
  <objective index="0" name="picnic">
    <issue index="3" name="hours" type="real">
      <evaluator ftype="linear" parameter1="-0.5" parameter0="1.5"/>
    </issue>
    <issue index="1" name="place" type="discrete">
      <item index="2" value="café" evaluation="10"/>
      <item index="1" value="lake" evaluation="5"/>
    </issue>
    <issue index="2" name="guests" type="integer">
      <evaluator ftype="linear" slope="-0.25" offset="1.5"/>
    </issue>
    <weight index="1" value="0.2"/>
    <weight index="2" value="0.2"/>
    <weight index="3" value="0.6"/>
  </objective>
</utility_space>
