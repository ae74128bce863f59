<utility_space>
  <objective index="0" name="picnic">
    <issue index="1" name="place" type="discrete">
      <item index="1" value="lake" evaluation="8"/>
      <item index="2" value="café" evaluation="2"/>
      <similarity_function weight="1">
        <criteria_function weight="1">
          <item index="1" value="lake" evaluation="0"/>
          <item index="2" value="café" evaluation="100"/>
        </criteria_function>
      </similarity_function>
    </issue>
    <issue index="2" name="guests" type="integer">
      <evaluator ftype="linear" slope="0.25" offset="-0.5"/>
    </issue>
    <issue index="3" name="hours" type="real">
      <evaluator ftype="linear" parameter1="0.5" parameter0="-0.5"/>
    </issue>
    <weight index="1" value="2"/>
    <weight index="2" value="1"/>
    <weight index="3" value="1"/>
  </objective>
  <reservation value="0.3"/>
  <discount_factor value="0.5"/>
</utility_space>
